package serdemark;

/** A function that may throw any exception. */
@FunctionalInterface
interface Call<I, R> {
  R apply(I input) throws Exception;
}
