package pawl;

/** A call that pawl refused, or that failed. The message says what to fix. */
public final class PawlException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The kind of error. */
    private final Status status;

    /** The name of the rule. */
    private final String rule;

    PawlException(Status status, String rule, String message) {
        super(message + " [" + rule + "]");
        this.status = status;
        this.rule = rule;
    }

    /** The kind of error. */
    public Status status() {
        return status;
    }

    /** The stable name of the rule that was broken, such as "draw.missing-binding". */
    public String rule() {
        return rule;
    }
}
