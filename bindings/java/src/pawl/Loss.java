package pawl;

/**
 * How a device was lost.
 *
 * @param reason why
 * @param message the same in words
 */
public record Loss(LostReason reason, String message) {}
