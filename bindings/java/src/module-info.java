/** pawl, a GPU library that checks every call. */
module pawl {
    exports pawl;
    exports pawl.raw;
}
