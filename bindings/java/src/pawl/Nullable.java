package pawl;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks what may be null. Nothing else in this package may be. */
@Documented
@Target(ElementType.TYPE_USE)
public @interface Nullable {}
