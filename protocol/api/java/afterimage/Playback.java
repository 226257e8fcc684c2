package afterimage;

import afterimage.wire.Wire;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A recording that is being watched. Each control gives the state that it leaves. */
public final class Playback {
  private final Connection connection;
  private final int handle;
  /** Null for all. */
  private final UUID viewer;

  Playback(Connection connection, int handle, UUID viewer) {
    this.connection = connection;
    this.handle = handle;
    this.viewer = viewer;
  }

  /** The same playback, but its camera controls are for this viewer alone, and not for all. */
  public Playback of(UUID viewer) {
    return new Playback(connection, handle, Objects.requireNonNull(viewer));
  }

  /** They watch with the others from now on. */
  public CompletableFuture<Status> join(UUID viewer) {
    return control(action().setJoin(viewer.toString()));
  }

  /** Returns one viewer to the live game. The last one ends the playback. */
  public CompletableFuture<Status> leave(UUID viewer) {
    return control(action().setLeave(viewer.toString()));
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

  /** Pauses or resumes. At the end, starts again. */
  public CompletableFuture<Status> toggle() {
    return control(action().setToggle(Frames.NOTHING));
  }

  /** From 1/16 to 8, and negative for reverse. */
  public CompletableFuture<Status> speed(double speed) {
    return control(action().setSpeed(speed));
  }

  public CompletableFuture<Status> faster() {
    return control(action().setFaster(Frames.NOTHING));
  }

  public CompletableFuture<Status> slower() {
    return control(action().setSlower(Frames.NOTHING));
  }

  public CompletableFuture<Status> loop(boolean on) {
    return control(action().setLoop(on));
  }

  /** To this tick from the recording's start, or the nearest that there is. */
  public CompletableFuture<Status> seek(long tick) {
    return control(action().setSeek(tick));
  }

  /** Negative is back. */
  public CompletableFuture<Status> skip(Duration time) {
    return control(action().setSkip(time.toMillis()));
  }

  /** Pauses, and moves either way. */
  public CompletableFuture<Status> step(long ticks) {
    return control(action().setStep(ticks));
  }

  public CompletableFuture<Status> restart() {
    return control(action().setRestart(Frames.NOTHING));
  }

  /** To one second before the next attack or death. */
  public CompletableFuture<Status> next() {
    return next("");
  }

  /** To one second before the next mark of this kind. */
  public CompletableFuture<Status> next(String kind) {
    return control(action().setNext(kind));
  }

  public CompletableFuture<Status> previous() {
    return previous("");
  }

  public CompletableFuture<Status> previous(String kind) {
    return control(action().setPrevious(kind));
  }

  /** Looks through an actor's eyes, or with null through the viewer's own. */
  public CompletableFuture<Status> follow(UUID actor) {
    return control(action().setFollow(name(actor)));
  }

  /** Follows the next player, and after the last nobody. */
  public CompletableFuture<Status> cycleFollow() {
    return control(action().setCycleFollow(Frames.NOTHING));
  }

  /** Takes the viewer to an actor, or with null to the next player. */
  public CompletableFuture<Status> goTo(UUID actor) {
    return control(action().setGoTo(name(actor)));
  }

  /** Makes an actor glow, or with null nobody. */
  public CompletableFuture<Status> highlight(UUID actor) {
    return control(action().setHighlight(name(actor)));
  }

  /** Makes the invisible glow. */
  public CompletableFuture<Status> reveal(boolean on) {
    return control(action().setReveal(on));
  }

  public CompletableFuture<Status> sounds(boolean on) {
    return control(action().setSounds(on));
  }

  /** Text for the boss bar, as for {@link #caption}. */
  public CompletableFuture<Status> title(String text) {
    return control(action().setTitle(text));
  }

  /**
   * Puts text above the hotbar, or if it is empty the usual. {state}, {time}, {length}, {speed},
   * {scene}, {scenes} and {following} are filled in.
   */
  public CompletableFuture<Status> caption(String text) {
    return control(action().setCaption(text));
  }

  /** Returns the viewers to the live game. */
  public CompletableFuture<Void> stop() {
    return connection.ask(Frames.request().setControl(action().setStop(Frames.NOTHING)));
  }

  private static String name(UUID actor) {
    return actor == null ? "" : actor.toString();
  }

  private Wire.Control.Builder action() {
    Wire.Control.Builder action = Wire.Control.newBuilder().setPlayback(handle);
    return viewer == null ? action : action.setViewer(viewer.toString());
  }

  private CompletableFuture<Status> control(Wire.Control.Builder action) {
    return connection.ask(Frames.request().setControl(action), Status::of);
  }
}
