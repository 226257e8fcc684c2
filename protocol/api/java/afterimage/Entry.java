package afterimage;

import afterimage.wire.Wire;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** A recording in the catalog. Its size is that of its file, in bytes. */
public record Entry(String id, String server, String label, String kind, Instant started,
    long ticks, int tickRate, List<Player> players, long size, String digest, boolean captured,
    boolean interrupted, boolean pinned, boolean shared) {
  public record Player(UUID uuid, String name) {}

  static Entry of(Wire.Entry wire) {
    List<Player> players = wire.getPlayersList().stream().map(Entry::player).toList();
    return new Entry(wire.getId(), wire.getServer(), wire.getLabel(), wire.getKind(),
        Instant.ofEpochMilli(wire.getStarted()), wire.getTicks(), wire.getTickRate(), players,
        wire.getSize(), wire.getDigest(), wire.getCaptured(), wire.getInterrupted(),
        wire.getPinned(), wire.getShared());
  }

  private static Player player(Wire.Entry.Player wire) {
    return new Player(UUID.fromString(wire.getUuid()), wire.getName());
  }
}
