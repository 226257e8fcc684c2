package afterimage;

import afterimage.wire.Wire;
import java.util.ArrayList;
import java.util.List;

/** A push, or some of one that is too long for a frame, and its frame. */
record Part(Wire.Push push, byte[] frame) {
  /**
   * Splits a push that has no sections. Only the last part has the tick. An item that is too long
   * by itself is a part of its own, which has a refusal.
   */
  static List<Part> allOf(Wire.Push push) {
    Part whole = of(push);
    if (whole.refusal() == null) {
      return List.of(whole);
    }
    List<Wire.Changes> items = new ArrayList<>();
    push.getWorldsList().forEach(changes -> addState(changes, items));
    push.getWorldsList().forEach(changes -> addTracksAndMarks(changes, items));

    List<Part> parts = new ArrayList<>();
    halve(push.toBuilder().clearWorlds().clearTick().build(), items, parts);
    parts.add(of(push.toBuilder().clearWorlds().build()));
    return parts;
  }

  static Part of(Wire.Changes changes) {
    return of(Wire.Push.newBuilder().addWorlds(changes).build());
  }

  /** Why it cannot be sent, or null. */
  AfterimageException refusal() {
    return Frames.refusal(frame);
  }

  private static Part of(Wire.Push push) {
    return new Part(push, Frames.of(Frames.request().setPush(push)));
  }

  private static void halve(Wire.Push pace, List<Wire.Changes> items, List<Part> parts) {
    Part part = of(pace.toBuilder().addAllWorlds(items).build());
    if (part.refusal() == null || items.size() == 1) {
      parts.add(part);
    } else {
      halve(pace, items.subList(0, items.size() / 2), parts);
      halve(pace, items.subList(items.size() / 2, items.size()), parts);
    }
  }

  private static void addState(Wire.Changes changes, List<Wire.Changes> items) {
    items.add(changes.toBuilder().clearBlocks().clearBodies().clearTracks().clearMarks().build());
    changes.getBlocksList().forEach(block -> items.add(in(changes).addBlocks(block).build()));
    for (Wire.Body body : changes.getBodiesList()) {
      items.add(in(changes).addBodies(body.toBuilder().clearTracks()).build());
    }
  }

  /** These may name an actor of any world, and so follow all state. */
  private static void addTracksAndMarks(Wire.Changes changes, List<Wire.Changes> items) {
    for (Wire.Body body : changes.getBodiesList()) {
      if (body.getTracksCount() > 0) {
        Wire.Body.Builder owner = Wire.Body.newBuilder().setUuid(body.getUuid());
        items.add(in(changes).addBodies(owner.addAllTracks(body.getTracksList())).build());
      }
    }
    changes.getTracksList().forEach(track -> items.add(in(changes).addTracks(track).build()));
    changes.getMarksList().forEach(mark -> items.add(in(changes).addMarks(mark).build()));
  }

  private static Wire.Changes.Builder in(Wire.Changes changes) {
    return Wire.Changes.newBuilder().setWorld(changes.getWorld());
  }
}
