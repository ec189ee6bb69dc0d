package serdemark;

/** A function that may throw what a library throws. */
@FunctionalInterface
interface Call<I, R> {
  R apply(I input) throws Exception;
}
