package pawl;

/**
 * An object that others can import.
 *
 * @param <T> its type
 * @param resource the object
 * @param external what an importer needs; its descriptor is the program's to close
 */
public record Exported<T extends Owned>(T resource, External external) {}
