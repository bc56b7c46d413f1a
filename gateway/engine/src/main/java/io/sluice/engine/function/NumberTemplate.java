package io.sluice.engine.function;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The digits, group separators and point of a template of PostgreSQL's TO_CHAR, such as {@code FM9,990.00}. */
public final class NumberTemplate {
    private static final Pattern FORM = Pattern.compile("(?i)(FM)?([90][90,G]{0,200})(?:[.D]([90]{1,100}))?(%?)");

    private NumberTemplate() {}

    public static String format(Object number, DataType type, String template) {
        Matcher form = FORM.matcher(template);
        if (!form.matches()) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "A template for a number has 9, 0, commas and a point, as in 'FM9,990.00', unlike "
                            + Texts.quote(template));
        }
        String whole = form.group(2).replaceAll("[Gg]", ",");
        String fraction = Objects.requireNonNullElse(form.group(3), "");
        DataType scaled = DataType.decimal(DataType.MAX_DECIMAL_PRECISION, fraction.length());
        BigDecimal value = (BigDecimal) Objects.requireNonNull(Casts.cast(number, type, scaled));
        String digits = value.abs().toBigInteger().toString();
        String sign = value.signum() < 0 ? "-" : "";
        String text;
        if (digits.length() > whole.replace(",", "").length()) {
            text = (whole + (fraction.isEmpty() ? "" : "." + fraction)).replaceAll("[90]", "#");
        } else {
            String decimals =
                    value.toPlainString().substring(value.toPlainString().length() - fraction.length());
            int kept = decimals.length();
            while (form.group(1) != null && kept > fraction.lastIndexOf('0') + 1 && decimals.charAt(kept - 1) == '0') {
                kept--;
            }
            boolean zeroShows = fraction.isEmpty() || kept == 0;
            text = fill(whole, digits.equals("0") && !zeroShows ? "" : digits)
                    + (fraction.isEmpty() ? "" : "." + decimals.substring(0, kept));
        }
        int width = 1 + whole.length() + (fraction.isEmpty() ? 0 : 1 + fraction.length());
        return (form.group(1) == null ? Texts.pad(sign + text, width, " ", true) : sign + text) + form.group(4);
    }

    /** From the right, as far as the digits or the first 0 of the template reach. */
    private static String fill(String places, String digits) {
        StringBuilder text = new StringBuilder();
        int zero = places.contains("0") ? places.indexOf('0') : places.length();
        int left = digits.length();
        for (int place = places.length() - 1; left > 0 || place >= zero; place--) {
            text.append(places.charAt(place) == ',' ? ',' : left > 0 ? digits.charAt(--left) : '0');
        }
        return text.reverse().toString();
    }
}
