package io.sluice.engine.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Moves timestamps between UTC and the clocks of a time zone. */
public final class Zones {
    private static final Map<String, String> NAMES = ZoneId.getAvailableZoneIds().stream()
            .collect(Collectors.toUnmodifiableMap(name -> name.toLowerCase(Locale.ROOT), name -> name));
    private static final Cache<String, ZoneId> KNOWN =
            Caffeine.newBuilder().maximumSize(1000).build();

    private Zones() {}

    public static ZoneId named(String name) {
        try {
            return KNOWN.get(name, given -> ZoneId.of(NAMES.getOrDefault(given.toLowerCase(Locale.ROOT), given)));
        } catch (DateTimeException e) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A time zone is a name such as 'Europe/Paris' or an offset such as '+08:00', not "
                            + Texts.quote(name));
        }
    }

    public static long toLocal(long time, String zone) {
        return Times.of(LocalDateTime.ofInstant(Instant.ofEpochMilli(time), named(zone)));
    }

    public static long toUniversal(long time, String zone) {
        return toUniversal(Times.local(time), named(zone));
    }

    /** As in PostgreSQL, a time that the clocks show twice is the later one. */
    static long toUniversal(LocalDateTime time, ZoneId zone) {
        return time.atZone(zone).withLaterOffsetAtOverlap().toInstant().toEpochMilli();
    }

    /** The moment at which the unit began in the zone. */
    public static long floor(long time, DatePart unit, String zone) {
        long local = toLocal(time, zone);
        return unit.compareTo(DatePart.DAY) < 0
                ? time - (local - unit.floor(local))
                : toUniversal(unit.floor(local), zone);
    }
}
