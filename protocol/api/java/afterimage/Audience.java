package afterimage;

import afterimage.wire.Wire;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** Who is watching one playback, and the plugin's listeners to it. For the client's own thread. */
final class Audience {
  private final Playback playback;
  private final Callbacks callbacks;
  private final Set<UUID> viewers = new LinkedHashSet<>();
  private final ObjLongConsumer<Mark> onMark;
  private final Consumer<Playback> onEnd;
  private final BiConsumer<UUID, Show.Reason> onLeave;

  Audience(Playback playback, Show show, Callbacks callbacks) {
    this.playback = playback;
    this.callbacks = callbacks;
    show.wire.getViewersList().stream().map(UUID::fromString).forEach(viewers::add);
    onMark = show.onMark;
    onEnd = show.onEnd;
    onLeave = show.onLeave;
  }

  void marked(Wire.Marked event) {
    callbacks.run(() -> onMark.accept(Mark.of(event.getMark()), event.getTick()));
  }

  void ended() {
    callbacks.run(() -> onEnd.accept(playback));
  }

  void joined(Wire.Joined event) {
    viewers.add(UUID.fromString(event.getViewer()));
  }

  void left(Wire.Left event) {
    leave(UUID.fromString(event.getViewer()), Show.Reason.valueOf(event.getReason().name()));
  }

  /** The connection is gone, and the playback with it. */
  void abandon() {
    List.copyOf(viewers).forEach(viewer -> leave(viewer, Show.Reason.STOPPED));
  }

  private void leave(UUID viewer, Show.Reason reason) {
    viewers.remove(viewer);
    callbacks.run(() -> onLeave.accept(viewer, reason));
  }
}
