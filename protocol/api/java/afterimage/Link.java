package afterimage;

import afterimage.AfterimageException.Code;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Keeps a connection to Afterimage until it is closed, on a thread of its own. Its lock keeps what
 * is remembered in step with what is sent, and is never held across a wait or a callback.
 */
final class Link {
  private static final long FIRST_DELAY_MS = 100;
  private static final long LONGEST_DELAY_MS = 2000;

  private final Settings settings;
  private final Callbacks callbacks;
  private final Runnable onConnect;
  private final Memory memory = new Memory();
  private final CountDownLatch closing = new CountDownLatch(1);
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  /** The first attempt, or else the last that was welcomed or failed. */
  private Connection current;
  private Connection attempt;
  private volatile boolean connected;

  Link(Settings settings, Callbacks callbacks, Runnable onConnect) {
    this.settings = settings;
    this.callbacks = callbacks;
    this.onConnect = onConnect;
    current = new Connection(callbacks);
    attempt = current;

    Thread thread = new Thread(this::run, "Afterimage client");
    thread.setDaemon(true);
    thread.start();
  }

  synchronized Connection connection() {
    return current;
  }

  boolean connected() {
    return connected;
  }

  void push(Push push) {
    List<Part> sections = fitting(push.sections().stream().map(Part::of).toList());
    List<Part> parts = fitting(Part.allOf(push.wire()));

    boolean filledMemory = false;
    synchronized (this) {
      if (settings.greeting().hasFeed()) {
        sections.forEach(section -> memory.load(section.push().getWorlds(0), section.frame()));
        parts.forEach(part -> part.push().getWorldsList().forEach(memory::change));
        filledMemory = memory.hasJustFilled();
      }
      sections.forEach(section -> current.tell(section.frame()));
      parts.forEach(part -> current.tell(part.frame()));
    }

    if (filledMemory) {
      callbacks.warn(new AfterimageException(Code.LIMIT, Memory.FULL));
    }
  }

  /** Gives or takes back a role, which the key names together with its holder. */
  synchronized void appoint(String key, byte[] frame, boolean on) {
    memory.appoint(key, on ? frame : null);
    current.tell(frame);
  }

  synchronized CompletableFuture<Void> close() {
    closing.countDown();
    current.leave();
    if (attempt != current) {
      attempt.end(Connection.lost("the client is closed"));
    }
    return closed.copy();
  }

  /** Each that is left out is a warning. */
  private List<Part> fitting(List<Part> parts) {
    List<Part> kept = new ArrayList<>();
    for (Part part : parts) {
      if (part.refusal() == null) {
        kept.add(part);
      } else {
        callbacks.warn(part.refusal());
      }
    }
    return kept;
  }

  private void run() {
    try {
      long delay = FIRST_DELAY_MS;
      while (true) {
        delay = converse() ? FIRST_DELAY_MS : Math.min(2 * delay, LONGEST_DELAY_MS);
        if (closing.await(delay, TimeUnit.MILLISECONDS) || !prepareAttempt()) {
          return;
        }
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } finally {
      closed.complete(null);
    }
  }

  private synchronized boolean prepareAttempt() {
    attempt = new Connection(callbacks);
    return closing.getCount() > 0;
  }

  /** Makes one attempt, and says whether it was welcomed. */
  private boolean converse() {
    AfterimageException before = attempt == connection() ? null : connection().failure();
    new Conversation(attempt, callbacks, this::welcome).run(settings);
    boolean welcomed = connected;
    connected = false;
    synchronized (this) {
      current = attempt;
    }
    attempt.abandon();

    AfterimageException reason = attempt.failure();
    boolean repeated = !welcomed && before != null && before.code() == reason.code();
    if (!repeated && closing.getCount() > 0) {
      callbacks.warn(reason);
    }
    return welcomed;
  }

  private Iterator<byte[]> welcome() {
    List<Supplier<byte[]>> restatement;
    synchronized (this) {
      restatement = attempt == current ? List.of() : memory.frames();
      current = attempt;
    }
    connected = true;
    callbacks.run(onConnect);
    return restatement.stream().map(Supplier::get).iterator();
  }
}
