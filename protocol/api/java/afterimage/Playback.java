package afterimage;

import afterimage.wire.Wire;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A recording that is being watched. Each control gives the state that it leaves. */
public final class Playback {
  private final Connection connection;
  private final int handle;

  Playback(Connection connection, int handle) {
    this.connection = connection;
    this.handle = handle;
  }

  public CompletableFuture<Status> status() {
    return control(action().setStatus(Frames.NOTHING));
  }

  public CompletableFuture<Status> pause() {
    return control(action().setPause(true));
  }

  public CompletableFuture<Status> resume() {
    return control(action().setPause(false));
  }

  /** From 1/16 to 8, and negative for reverse. */
  public CompletableFuture<Status> speed(double speed) {
    return control(action().setSpeed(speed));
  }

  public CompletableFuture<Status> loop(boolean on) {
    return control(action().setLoop(on));
  }

  /** To this tick from the recording's start, or the nearest that there is. */
  public CompletableFuture<Status> seek(long tick) {
    return control(action().setSeek(tick));
  }

  /** Pauses, and moves either way. */
  public CompletableFuture<Status> step(long ticks) {
    return control(action().setStep(ticks));
  }

  /** Looks through an actor's eyes, or with null through the viewer's own. */
  public CompletableFuture<Status> follow(UUID actor) {
    return control(action().setFollow(actor == null ? "" : actor.toString()));
  }

  /** Returns the viewers to the live game. */
  public CompletableFuture<Void> stop() {
    return connection.ask(Frames.request().setControl(action().setStop(Frames.NOTHING)));
  }

  private Wire.Control.Builder action() {
    return Wire.Control.newBuilder().setPlayback(handle);
  }

  private CompletableFuture<Status> control(Wire.Control.Builder action) {
    return connection.ask(Frames.request().setControl(action), Status::of);
  }
}
