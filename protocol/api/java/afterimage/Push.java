package afterimage;

import afterimage.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * What has changed in one tick, or in one region's tick. Whatever is not mentioned is unchanged.
 * One thread fills it in; each thread may have its own.
 */
public final class Push {
  private final Wire.Push.Builder wire = Wire.Push.newBuilder();
  /** Each is a section by itself, so that any number may be loaded at once. */
  private final List<Wire.Changes> sections = new ArrayList<>();
  private Wire.Changes.Builder changes = Wire.Changes.newBuilder();

  /** It starts in "minecraft:overworld". */
  public Push() {}

  /** Closes this tick of the game's. Ticks must rise, and may skip. A clocked feed needs none. */
  public Push tick(long tick) {
    wire.setTick(tick);
    return this;
  }

  /** Of the server; or in a clocked feed, of the region that these bodies are in. */
  public Push tps(double tps) {
    wire.setTps(tps);
    return this;
  }

  public Push mspt(double mspt) {
    wire.setMspt(mspt);
    return this;
  }

  /** What follows is in this world. */
  public Push in(String world) {
    wire.addWorlds(changes);
    changes = Wire.Changes.newBuilder().setWorld(world);
    return this;
  }

  /** How this world is drawn, such as "minecraft:the_nether". Say it once, before its ground. */
  public Push dimension(String type) {
    changes.setDimension(type);
    return this;
  }

  /** An actor arrives, or is described anew. */
  public Push add(UUID uuid, Actor actor, Sample sample) {
    return say(body(uuid).setActor(actor.wire).setSample(sample.wire));
  }

  /** It is now in this world, if it was in another. */
  public Push update(UUID uuid, Sample sample) {
    return say(body(uuid).setSample(sample.wire));
  }

  public Push remove(UUID uuid) {
    return say(body(uuid).setGone(true));
  }

  /** Sets a track, such as "ping". An owner of null is the world. */
  public Push set(UUID owner, String track, double number) {
    return set(owner, track(track).setNumber(number));
  }

  /** Sets a track, such as "main_hand" to an item's name. */
  public Push set(UUID owner, String track, String text) {
    return set(owner, track(track).setText(text));
  }

  /** Sets a track, such as "mount". */
  public Push set(UUID owner, String track, UUID actor) {
    return set(owner, track(track).setActor(actor.toString()));
  }

  public Push clear(UUID owner, String track) {
    return set(owner, track(track));
  }

  public Push mark(Mark mark) {
    changes.addMarks(mark.wire());
    return this;
  }

  /** Blocks are named as in commands: "minecraft:oak_stairs[facing=east]". */
  public Push block(BlockPos at, String became, String was) {
    changes.addBlocks(at.change(became, was));
    return this;
  }

  /**
   * Gives a cube of ground, 16 blocks on a side, which {@link #block} then keeps up to date.
   *
   * @param section a block's coordinates divided by 16, rounded down
   * @param cells 4,096 places in the palette, along x, then z, then y; or none, for all its first
   */
  public Push load(BlockPos section, List<String> palette, int... cells) {
    Wire.Section.Builder ground = Wire.Section.newBuilder().setAt(section.wire());
    IntStream.of(cells).forEach(ground::addCells);
    Wire.Changes.Builder alone = Wire.Changes.newBuilder().setWorld(changes.getWorld());
    if (changes.hasDimension()) {
      alone.setDimension(changes.getDimension());
    }
    sections.add(alone.addSections(ground.addAllPalette(palette)).build());
    return this;
  }

  public Push unload(BlockPos section) {
    return load(section, List.of());
  }

  List<Wire.Changes> sections() {
    return sections;
  }

  /** All but the sections. */
  Wire.Push wire() {
    return wire.clone().addWorlds(changes).build();
  }

  private Push set(UUID owner, Wire.Track.Builder track) {
    if (owner != null) {
      return say(body(owner).addTracks(track));
    }
    changes.addTracks(track);
    return this;
  }

  private Push say(Wire.Body.Builder body) {
    changes.addBodies(body);
    return this;
  }

  private static Wire.Body.Builder body(UUID uuid) {
    return Wire.Body.newBuilder().setUuid(uuid.toString());
  }

  private static Wire.Track.Builder track(String name) {
    return Wire.Track.newBuilder().setName(name);
  }
}
