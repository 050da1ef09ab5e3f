import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import java.util.Map;
import java.util.function.LongSupplier;

/** The counterpart of bench-operators, on RxJava's back-pressured types. */
public final class RxJavaPeer {
  private static final int ELEMENTS = 100_000;
  private static final double WARM_SECONDS = 3;

  private static long sumOf(Flowable<Integer> numbers) {
    long[] sum = {0};
    numbers.subscribe(number -> sum[0] += number);
    return sum[0];
  }

  private static long chain() {
    return sumOf(Flowable.range(0, ELEMENTS).map(i -> i + 1).filter(i -> i % 2 == 0).map(i -> i * 3));
  }

  private static long flatten() {
    return sumOf(Flowable.range(0, ELEMENTS).flatMap(i -> Flowable.range(i, 2)));
  }

  private static long assemble() {
    long sum = 0;
    for (int i = 0; i < ELEMENTS; i++) {
      sum += Maybe.just(i).map(n -> n + 1).flatMap(n -> Maybe.just(n * 2)).defaultIfEmpty(0).blockingGet();
    }
    return sum;
  }

  /** The process is pinned to one core and never waits, so the clock's time is its CPU time. */
  private static double rate(LongSupplier run, long sum, double seconds) {
    long start = System.nanoTime();
    double runs = 0;
    for (; System.nanoTime() - start < seconds * 1e9; runs++) {
      if (run.getAsLong() != sum) {
        throw new IllegalStateException("two runs gave different sums");
      }
    }
    return runs * ELEMENTS / ((System.nanoTime() - start) / 1e9);
  }

  public static void main(String[] args) {
    LongSupplier run = Map.<String, LongSupplier>of(
        "chain", RxJavaPeer::chain, "flatten", RxJavaPeer::flatten, "assemble", RxJavaPeer::assemble).get(args[0]);
    long sum = run.getAsLong();
    rate(run, sum, WARM_SECONDS);
    System.out.println(Math.round(rate(run, sum, Double.parseDouble(args[1]))) + " " + sum);
  }
}
