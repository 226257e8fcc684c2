package afterimage;

import afterimage.AfterimageException.Code;
import afterimage.wire.Wire;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The calls and frames that are waiting on one connection. Recorders and playbacks belong to one of
 * these, as their handles do. Any thread may use it, and none waits for more than its lock.
 */
final class Connection {
  /** The id of the hello, the pings and the goodbye, whose answers no caller waits for. */
  static final int OWN_ID = 1;

  private static final int MAX_CALLS = 1024;
  /** A stop that is refused loses a recording, or holds its viewers, so there is room for each. */
  private static final int MAX_CALLS_WITH_STOPS = 3072;
  /** For calls, and as much again for what is only told. */
  private static final long MAX_WAITING_BYTES = 32 << 20;

  private record Waiting(byte[] frame, boolean asked) {}

  /** The playbacks, by handle. For the client's own thread. */
  final Map<Integer, Audience> audiences = new HashMap<>();

  private final Callbacks callbacks;
  private final Queue<Waiting> waiting = new ArrayDeque<>();
  private final Map<Integer, CompletableFuture<Wire.Response>> calls = new LinkedHashMap<>();
  private long askedBytes;
  private long toldBytes;
  private int lastNumber = OWN_ID;
  private boolean leaving;
  private boolean left;
  private AfterimageException failure;
  private Runnable wake = () -> {};

  Connection(Callbacks callbacks) {
    this.callbacks = callbacks;
  }

  /** A request id or a handle. They are unsigned. */
  synchronized int nextNumber() {
    lastNumber = lastNumber == -1 ? OWN_ID + 1 : lastNumber + 1;
    return lastNumber;
  }

  CompletableFuture<Void> ask(Wire.Request.Builder request) {
    return ask(request, answer -> null);
  }

  <T> CompletableFuture<T> ask(Wire.Request.Builder request, Function<Wire.Response, T> read) {
    return ask(List.of(), request, read, error -> error);
  }

  /**
   * Sends a request, just after its uploads. The client's own thread reads its answer, and the
   * future ends on the plugin's executor.
   */
  <T> CompletableFuture<T> ask(List<byte[]> uploads, Wire.Request.Builder request,
      Function<Wire.Response, T> read, UnaryOperator<Throwable> explain) {
    CompletableFuture<T> result = new CompletableFuture<>();
    CompletableFuture<Wire.Response> answer = new CompletableFuture<>();
    answer.thenApply(read).whenComplete((value, error) -> {
      callbacks.complete(result, value, error == null ? null : explain.apply(error.getCause()));
    });
    send(uploads, request, answer);
    return result;
  }

  /** As {@code ask}, but the answer comes on whichever thread has it. */
  void send(
      List<byte[]> uploads, Wire.Request.Builder request, CompletableFuture<Wire.Response> answer) {
    int id = nextNumber();
    byte[] frame = Frames.of(request.setId(id));
    AfterimageException refusal = Frames.refusal(frame);
    synchronized (this) {
      refusal = refusal == null ? refusalOf(request) : refusal;
      if (refusal == null) {
        calls.put(id, answer);
        uploads.forEach(upload -> enqueue(upload, true));
        enqueue(frame, true);
        return;
      }
    }
    answer.completeExceptionally(refusal);
  }

  /**
   * Sends a frame that has no answer. If it cannot, this hangs up, since a recording that is marked
   * interrupted is better than one with a hole that nobody knows of.
   */
  synchronized void tell(byte[] frame) {
    if (toldBytes >= MAX_WAITING_BYTES) {
      end(lost("it has fallen too far behind"));
    } else if (failure == null && !leaving) {
      enqueue(frame, false);
    }
  }

  /** The same, but one that is too long for a frame is a warning. Call it with no lock held. */
  void tell(Wire.Request.Builder request) {
    byte[] frame = Frames.of(request);
    AfterimageException refusal = Frames.refusal(frame);
    if (refusal == null) {
      tell(frame);
    } else {
      callbacks.warn(refusal);
    }
  }

  /** Says goodbye, once every call has had its answer. */
  synchronized void leave() {
    leaving = true;
    wake.run();
  }

  /** The first reason stands. Calls that are waiting fail in {@link #abandon}. */
  synchronized void end(AfterimageException reason) {
    if (failure == null) {
      failure = reason;
      waiting.clear();
      wake.run();
    }
  }

  /** Why it has ended, or null. */
  synchronized AfterimageException failure() {
    return failure;
  }

  /** Has this run whenever there is something new to do. It must not block. */
  synchronized void onChange(Runnable wake) {
    this.wake = wake;
  }

  /** The next frame to write, or null. */
  synchronized byte[] take() {
    Waiting next = waiting.poll();
    if (next != null) {
      count(-next.frame().length, next.asked());
      return next.frame();
    }
    if (!leaving || left || !calls.isEmpty()) {
      return null;
    }
    left = true;
    return Frames.of(Frames.request().setId(OWN_ID).setGoodbye(Frames.NOTHING));
  }

  synchronized void ping() {
    enqueue(Frames.of(Frames.request().setId(OWN_ID).setPing(Frames.NOTHING)), true);
  }

  void answer(Wire.Response response) {
    CompletableFuture<Wire.Response> call;
    synchronized (this) {
      call = calls.remove(response.getId());
    }
    if (call != null && response.hasError()) {
      Wire.Failure error = response.getError();
      call.completeExceptionally(new AfterimageException(error.getCode(), error.getMessage()));
    } else if (call != null) {
      call.complete(response);
    }
  }

  /** After {@link #end}, on the client's own thread: tells all who were waiting. */
  void abandon() {
    List<CompletableFuture<Wire.Response>> unanswered;
    synchronized (this) {
      unanswered = List.copyOf(calls.values());
      calls.clear();
    }
    unanswered.forEach(call -> call.completeExceptionally(failure()));
    audiences.values().forEach(Audience::abandon);
    audiences.clear();
  }

  static AfterimageException lost(String cause) {
    return new AfterimageException(Code.DISCONNECTED, "no connection to Afterimage: " + cause);
  }

  private AfterimageException refusalOf(Wire.Request.Builder request) {
    if (leaving) {
      return lost("the client is closed");
    }
    boolean hasRoom = request.hasStop() || request.getControl().hasStop()
        ? calls.size() < MAX_CALLS_WITH_STOPS
        : calls.size() < MAX_CALLS && askedBytes < MAX_WAITING_BYTES;
    if (failure == null && !hasRoom) {
      return new AfterimageException(Code.BUSY, "too many calls are waiting for Afterimage");
    }
    return failure;
  }

  private void enqueue(byte[] frame, boolean asked) {
    count(frame.length, asked);
    waiting.add(new Waiting(frame, asked));
    if (waiting.size() == 1) {
      wake.run();
    }
  }

  private void count(int bytes, boolean asked) {
    if (asked) {
      askedBytes += bytes;
    } else {
      toldBytes += bytes;
    }
  }
}
