package afterimage;

import afterimage.wire.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What Afterimage forgets with a connection, kept to be said again on the next. */
final class Memory {
  /** Of actors, and of sections in one world. */
  private static final int MAX_ENTRIES = 65_536;

  static final String FULL =
      "only " + MAX_ENTRIES + " actors or sections are remembered for the next connection";

  /** As it was sent, and the changes to it since. */
  private record Section(byte[] frame, Map<BlockPos, Wire.BlockChange> blocks) {}

  private static final class World {
    String dimension = "";
    final Map<String, Wire.Track> tracks = new HashMap<>();
    final Map<BlockPos, Section> sections = new HashMap<>();
  }

  private static final class Body {
    String world;
    Wire.Actor actor;
    Wire.Sample sample;
    final Map<String, Wire.Track> tracks = new HashMap<>();
  }

  private final Map<String, World> worlds = new LinkedHashMap<>();
  private final Map<String, Body> bodies = new LinkedHashMap<>();
  private final Map<String, byte[]> appointments = new HashMap<>();
  private boolean filled;

  /** Keeps the frame that gave a role, or with null forgets it. */
  void appoint(String key, byte[] frame) {
    appointments.compute(key, (same, old) -> frame);
  }

  /** Keeps the frame that has these changes, which are one section. */
  void load(Wire.Changes changes, byte[] frame) {
    Map<BlockPos, Section> sections = world(changes).sections;
    Wire.Section section = changes.getSections(0);
    BlockPos key = shifted(section.getAt(), 0);
    sections.remove(key);
    if (section.getPaletteCount() > 0 && hasRoom(sections)) {
      sections.put(key, new Section(frame, new HashMap<>()));
    }
  }

  void change(Wire.Changes changes) {
    World world = world(changes);
    if (changes.hasDimension()) {
      world.dimension = changes.getDimension();
    }
    set(world.tracks, changes.getTracksList());

    for (Wire.BlockChange change : changes.getBlocksList()) {
      Section section = world.sections.get(shifted(change.getAt(), 4));
      if (section != null) {
        section.blocks().merge(shifted(change.getAt(), 0), change,
            (first, last) -> last.toBuilder().setWas(first.getWas()).build());
      }
    }
    changes.getBodiesList().forEach(body -> change(changes.getWorld(), body));
  }

  /** Whether it has run out of room since this was last asked. */
  boolean hasJustFilled() {
    boolean result = filled;
    filled = false;
    return result;
  }

  /**
   * The frames that say it all again, each to be encoded later and with no lock. Tracks follow the
   * actors that they may name. Ground comes last, so that it is what is left out if there is too
   * much for one tick.
   */
  List<Supplier<byte[]>> frames() {
    List<Supplier<byte[]>> frames = new ArrayList<>();
    Consumer<Wire.Changes.Builder> say = changes -> frames.add(() -> Frames.of(changes.build()));
    appointments.values().forEach(frame -> frames.add(() -> frame));

    worlds.forEach((name, world) -> {
      if (!world.dimension.isEmpty()) {
        say.accept(in(name).setDimension(world.dimension));
      }
    });
    bodies.forEach((uuid, body) -> {
      say.accept(in(body.world).addBodies(named(uuid).setActor(body.actor).setSample(body.sample)));
    });
    bodies.forEach((uuid, body) -> {
      say.accept(in(body.world).addBodies(named(uuid).addAllTracks(current(body.tracks))));
    });
    worlds.forEach((name, world) -> say.accept(in(name).addAllTracks(current(world.tracks))));
    worlds.forEach((name, world) -> {
      for (Section section : world.sections.values()) {
        frames.add(section::frame);
        if (!section.blocks().isEmpty()) {
          say.accept(in(name).addAllBlocks(section.blocks().values()));
        }
      }
    });
    return frames;
  }

  private void change(String world, Wire.Body change) {
    String uuid = change.getUuid();
    if (change.getGone()) {
      bodies.remove(uuid);
    } else if (change.hasActor() && !bodies.containsKey(uuid) && hasRoom(bodies)) {
      bodies.put(uuid, new Body());
    }

    Body body = bodies.get(uuid);
    if (body == null) {
      return;
    }
    if (change.hasActor()) {
      body.actor = change.getActor();
    }
    if (change.hasSample()) {
      body.sample = change.getSample();
      body.world = world;
    }
    set(body.tracks, change.getTracksList());
  }

  /** Leaves out those that name an actor who has since gone. */
  private List<Wire.Track> current(Map<String, Wire.Track> tracks) {
    Predicate<Wire.Track> holds =
        track -> !track.hasActor() || bodies.containsKey(track.getActor());
    return tracks.values().stream().filter(holds).toList();
  }

  private World world(Wire.Changes changes) {
    String name = changes.getWorld().isEmpty() ? "minecraft:overworld" : changes.getWorld();
    return worlds.computeIfAbsent(name, same -> new World());
  }

  private boolean hasRoom(Map<?, ?> kept) {
    filled |= kept.size() == MAX_ENTRIES - 1;
    return kept.size() < MAX_ENTRIES;
  }

  private static void set(Map<String, Wire.Track> kept, List<Wire.Track> tracks) {
    for (Wire.Track track : tracks) {
      boolean cleared = track.getValueCase() == Wire.Track.ValueCase.VALUE_NOT_SET;
      kept.compute(track.getName(), (same, old) -> cleared ? null : track);
    }
  }

  private static BlockPos shifted(Wire.BlockPos at, int bits) {
    return new BlockPos(at.getX() >> bits, at.getY() >> bits, at.getZ() >> bits);
  }

  private static Wire.Changes.Builder in(String world) {
    return Wire.Changes.newBuilder().setWorld(world);
  }

  private static Wire.Body.Builder named(String uuid) {
    return Wire.Body.newBuilder().setUuid(uuid);
  }
}
