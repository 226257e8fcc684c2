package afterimage;

import afterimage.wire.Wire;
import java.time.Instant;
import java.util.UUID;

/** An entry is found if it meets every condition that is given. */
public final class Search {
  final Wire.Search.Builder wire = Wire.Search.newBuilder();

  public Search() {}

  public Search id(String id) {
    wire.setId(id);
    return this;
  }

  /** Any participant. */
  public Search player(UUID player) {
    wire.setPlayer(player.toString());
    return this;
  }

  /** Any participant, by a name in any case. */
  public Search player(String name) {
    wire.setPlayer(name);
    return this;
  }

  public Search kind(String kind) {
    wire.setKind(kind);
    return this;
  }

  /** Any part of it, in any case. */
  public Search label(String part) {
    wire.setLabel(part);
    return this;
  }

  public Search server(String server) {
    wire.setServer(server);
    return this;
  }

  /** It ended at or after this. */
  public Search since(Instant time) {
    wire.setSince(time.toEpochMilli());
    return this;
  }

  /** It started at or before this. */
  public Search until(Instant time) {
    wire.setUntil(time.toEpochMilli());
    return this;
  }

  /** One of its scenes is in this world. */
  public Search world(String world) {
    wire.setWorld(world);
    return this;
  }

  /** That scene covers some of this box. */
  public Search within(BlockPos from, BlockPos to) {
    wire.setFrom(from.wire()).setTo(to.wire());
    return this;
  }

  /** Only what this player could watch with /replay. */
  public Search seenBy(UUID player) {
    wire.setSeenBy(player.toString());
    return this;
  }

  /** 100 by default, and up to 1,000. */
  public Search limit(int limit) {
    wire.setLimit(limit);
    return this;
  }
}
