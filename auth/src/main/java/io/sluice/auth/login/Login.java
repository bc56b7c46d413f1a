package io.sluice.auth.login;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.Principal;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Credentials that were accepted. All connections that come with the same ones share it. */
public final class Login {
    /** Everyone, on a gateway with no {@code auth} section. */
    public static final Login ANONYMOUS = anonymous();

    private static final long PAUSE_AFTER_OUTAGE_NANOS = Duration.ofSeconds(2).toNanos();

    private final String ticket;
    private final Supplier<Proof> check;
    private volatile Proof proof;
    private volatile @Nullable SluiceException refusal;
    private @Nullable SluiceException outage;
    private long outageNanos;

    Login(String ticket, Proof proof, Supplier<Proof> check) {
        this.ticket = ticket;
        this.proof = proof;
        this.check = check;
    }

    private static Login anonymous() {
        Proof proof = new Proof(Principal.ANONYMOUS, "none", () -> true);
        return new Login("", proof, () -> proof);
    }

    /** A login that another replica holds. The supplier asks it who that is, and throws if the answer is nobody. */
    public static Login vouchedFor(Supplier<Principal> holder) {
        Supplier<Proof> check = () -> new Proof(holder.get(), "replica", Proof.within(Duration.ofSeconds(1)));
        return new Login("", check.get(), check);
    }

    /** A secret that stands for this login in {@link Logins#resume}, for a client that sends its credentials only once. */
    public String ticket() {
        return ticket;
    }

    public String method() {
        return proof.method();
    }

    /** The user with the groups of today. It checks the credentials again when that is due, and throws if they fail. */
    public Principal principal() {
        Proof last = proof;
        return refusal == null && last.holds().getAsBoolean() ? last.principal() : checkAgain();
    }

    /** Whether it is still accepted, with these groups and claims. A directory that is down has not said otherwise. */
    public boolean standsFor(Principal user) {
        try {
            return principal().equals(user);
        } catch (SluiceException failure) {
            return refusal == null;
        }
    }

    boolean wasRefused() {
        return refusal != null;
    }

    private synchronized Principal checkAgain() {
        SluiceException known = refusal;
        if (known == null && outage != null && System.nanoTime() - outageNanos < PAUSE_AFTER_OUTAGE_NANOS) {
            known = outage;
        }
        if (known != null) {
            throw new SluiceException(known.code(), String.valueOf(known.getMessage()));
        }
        try {
            if (!proof.holds().getAsBoolean()) {
                proof = check.get();
            }
            return proof.principal();
        } catch (SluiceException failure) {
            if (failure.code() == ErrorCode.LOGIN_REFUSED) {
                refusal = failure;
            } else {
                outage = failure;
                outageNanos = System.nanoTime();
            }
            throw failure;
        }
    }
}
