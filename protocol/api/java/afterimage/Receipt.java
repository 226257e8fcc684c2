package afterimage;

import afterimage.wire.Wire;

/** A recording is on a disk, and in the catalog. Its ticks are the feed's own. */
public record Receipt(String id, long firstTick, long lastTick, String digest) {
  static Receipt of(Wire.Response response) {
    Wire.Receipt wire = response.getReceipt();
    return new Receipt(wire.getId(), wire.getFirstTick(), wire.getLastTick(), wire.getDigest());
  }
}
