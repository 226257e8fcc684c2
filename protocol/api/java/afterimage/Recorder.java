package afterimage;

import afterimage.wire.Wire;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * A recording in progress. What it is told belongs to the next tick, and a failure is a warning. If
 * the connection is lost, Afterimage keeps what there is so far, marked interrupted.
 */
public final class Recorder {
  private final Connection connection;
  private final int handle;
  /** Why it never started. */
  private volatile Throwable refusal;

  Recorder(Connection connection, Wire.Record.Builder record) {
    this.connection = connection;
    handle = connection.nextNumber();
    Wire.Request.Builder request = Frames.request().setRecord(record.setRecorder(handle));
    CompletableFuture<Wire.Response> started = new CompletableFuture<>();
    started.whenComplete((answer, error) -> refusal = error);
    connection.send(List.of(), request, started);
  }

  /** Records these actors anywhere in the anchor's world. */
  public Recorder follow(UUID... actors) {
    for (UUID actor : actors) {
      direct(direction().setFollow(actor.toString()));
    }
    return this;
  }

  /** Records all that is within this many blocks of the anchor. */
  public Recorder watch(double radius) {
    return direct(direction().setWatch(radius));
  }

  /** Blocks are named as in commands: "minecraft:oak_stairs[facing=east]". */
  public Recorder block(BlockPos at, String became, String was) {
    return direct(direction().setBlock(at.change(became, was)));
  }

  public Recorder mark(Mark mark) {
    return direct(direction().setMark(mark.wire()));
  }

  /** The arena was rebuilt: each changed block goes back. */
  public Recorder reset() {
    return direct(direction().setReset(Frames.NOTHING));
  }

  /** Starts a new scene. */
  public Recorder cutTo(Anchor anchor) {
    return direct(direction().setCutTo(anchor.wire()));
  }

  /** Ends it, and keeps it. If it never started, this fails with the reason. */
  public CompletableFuture<Receipt> stop() {
    return connection.ask(List.of(), Frames.request().setStop(handle), Receipt::of,
        error -> refusal == null ? error : refusal);
  }

  /** Ends it, and keeps nothing. */
  public void cancel() {
    tell(Frames.request().setCancel(handle));
  }

  private Wire.Direct.Builder direction() {
    return Wire.Direct.newBuilder().setRecorder(handle);
  }

  private Recorder direct(Wire.Direct.Builder direction) {
    tell(Frames.request().setDirect(direction));
    return this;
  }

  private void tell(Wire.Request.Builder request) {
    if (refusal == null) {
      connection.tell(request);
    }
  }
}
