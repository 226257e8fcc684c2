package afterimage;

import afterimage.wire.Wire;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;

/** What to play, to whom, and where: {@code Show.of(id).to(viewers).onEnd(Playback::stop)}. */
public final class Show {
  /** Why a viewer is no longer watching. */
  public enum Reason {
    /** By the plugin, or because Afterimage is stopping or the connection to it was lost. */
    STOPPED,
    /** By their own choice. */
    LEFT,
    /** They are watching something else. */
    REPLACED,
    DISCONNECTED,
    /** The live game needed them: their body was hit, for one. */
    DISTURBED,
    /** The recording could not be played. */
    FAILED,
    OTHER,
  }

  final Wire.Play.Builder wire = Wire.Play.newBuilder();
  /** Null if it is played by its id. */
  final byte[] file;
  ObjLongConsumer<Mark> onMark = (mark, tick) -> {};
  Consumer<Playback> onEnd = playback -> {};
  BiConsumer<UUID, Reason> onLeave = (viewer, reason) -> {};

  private Show(byte[] file) {
    this.file = file;
  }

  /** A recording of the catalog. */
  public static Show of(String id) {
    Show show = new Show(null);
    show.wire.setId(id);
    return show;
  }

  /** A file that {@link Afterimage#fetch} gave. It is not stored. */
  public static Show of(byte[] file) {
    return new Show(Objects.requireNonNull(file));
  }

  /** They must be connected through Afterimage. Whether they may see it is for you to judge. */
  public Show to(UUID... viewers) {
    Stream.of(viewers).map(UUID::toString).forEach(wire::addViewers);
    return this;
  }

  /** In the viewer's own world: one anchor, or one for each scene. By default, where it was. */
  public Show at(BlockPos... anchors) {
    Stream.of(anchors).map(BlockPos::wire).forEach(wire::addAnchors);
    return this;
  }

  /** Takes the viewers to a stage, even if its arena is around them. */
  public Show onStage() {
    wire.setStage(true);
    return this;
  }

  /** Hears your own marks, and each chat, death, respawn, teleport and totem, with its tick. */
  public Show onMark(ObjLongConsumer<Mark> listener) {
    onMark = listener;
    return this;
  }

  /** Runs at the last tick, which is held until the playback is stopped. */
  public Show onEnd(Consumer<Playback> listener) {
    onEnd = listener;
    return this;
  }

  /** Runs once for each viewer. */
  public Show onLeave(BiConsumer<UUID, Reason> listener) {
    onLeave = listener;
    return this;
  }
}
