import afterimage.Afterimage;
import afterimage.AfterimageException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** What the trials share. The test that runs them has the deadline. */
abstract class Rig {
  static final ExecutorService GAME = Executors.newSingleThreadExecutor(r -> new Thread(r, "game"));
  static final List<RuntimeException> WARNINGS = new CopyOnWriteArrayList<>();

  private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

  /** Has the test do something, and returns its answer. */
  static String ask(String request) throws IOException {
    System.out.println(request);
    return Objects.requireNonNull(INPUT.readLine());
  }

  static Afterimage.Builder client() {
    Afterimage.Builder builder = Afterimage.builder("test", GAME).data(Path.of("afterimage-data"));
    return builder.feed("arena", 20).onWarning(WARNINGS::add);
  }

  static void until(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(5);
    }
  }

  static void equal(Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError("expected " + expected + ", but had " + actual);
    }
  }

  static void fails(CompletableFuture<?> call, AfterimageException.Code code, String words) {
    try {
      throw new AssertionError("expected " + code + ", but had " + call.join());
    } catch (CompletionException wrapper) {
      AfterimageException error = (AfterimageException) wrapper.getCause();
      if (error.code() != code || !error.getMessage().contains(words)) {
        throw new AssertionError("expected " + code + " and '" + words + "'", error);
      }
    }
  }

  static List<AfterimageException.Code> warnings() {
    return WARNINGS.stream().map(warning -> ((AfterimageException) warning).code()).toList();
  }
}
