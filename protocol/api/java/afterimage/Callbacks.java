package afterimage;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The way back to the plugin, which is always through its executor. Call it with no lock held. */
record Callbacks(Executor executor, Consumer<? super RuntimeException> onWarning) {
  /** What the listener throws is a warning. */
  void run(Runnable listener) {
    submit(() -> {
      try {
        listener.run();
      } catch (RuntimeException error) {
        onWarning.accept(error);
      }
    });
  }

  void warn(RuntimeException warning) {
    submit(() -> onWarning.accept(warning));
  }

  /** Ends the future with the error, or if that is null with the value. */
  <T> void complete(CompletableFuture<T> future, T value, Throwable error) {
    try {
      executor.execute(
          error == null ? () -> future.complete(value) : () -> future.completeExceptionally(error));
    } catch (RuntimeException refusal) {
      future.completeExceptionally(refusal);
    }
  }

  private void submit(Runnable task) {
    try {
      executor.execute(task);
    } catch (RuntimeException refusal) {
      // The plugin has been disabled, so there is nobody to tell.
    }
  }
}
