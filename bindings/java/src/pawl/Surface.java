package pawl;

/** Something to present to. Call {@link #resize} when the window's size changes. */
public final class Surface extends SurfaceCalls {
    Surface(long id, @Nullable Handle owner, boolean owned) {
        super(id, owner, owned);
    }

    @Override
    boolean isNeededAtSubmit() {
        return true;
    }
}
