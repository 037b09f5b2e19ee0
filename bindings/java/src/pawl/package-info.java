/** A GPU library that checks every call. Start with {@link pawl.Device#create()}. */
package pawl;
