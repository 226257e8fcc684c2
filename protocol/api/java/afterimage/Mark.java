package afterimage;

import afterimage.wire.Wire;
import java.util.List;
import java.util.UUID;
import java.util.stream.DoubleStream;

/**
 * Something that happened: {@code Mark.of("duel:won").actor(winner)}. Its actor, target and place
 * may be null.
 */
public record Mark(
    String kind, UUID actor, UUID target, Point place, List<Double> numbers, String text) {
  /** A kind is up to 64 of {@code a-z 0-9 _ . : / -}. */
  public static Mark of(String kind) {
    return new Mark(kind, null, null, null, List.of(), "");
  }

  public Mark actor(UUID actor) {
    return new Mark(kind, actor, target, place, numbers, text);
  }

  public Mark target(UUID target) {
    return new Mark(kind, actor, target, place, numbers, text);
  }

  public Mark place(Point place) {
    return new Mark(kind, actor, target, place, numbers, text);
  }

  public Mark numbers(double... numbers) {
    return new Mark(kind, actor, target, place, DoubleStream.of(numbers).boxed().toList(), text);
  }

  public Mark text(String text) {
    return new Mark(kind, actor, target, place, numbers, text);
  }

  static Mark of(Wire.Mark wire) {
    Point place = wire.hasPlace() ? Point.of(wire.getPlace()) : null;
    return new Mark(wire.getKind(), uuid(wire.getActor()), uuid(wire.getTarget()), place,
        wire.getNumbersList(), wire.getText());
  }

  Wire.Mark wire() {
    Wire.Mark.Builder wire = Wire.Mark.newBuilder().setKind(kind).setText(text);
    if (actor != null) {
      wire.setActor(actor.toString());
    }
    if (target != null) {
      wire.setTarget(target.toString());
    }
    if (place != null) {
      wire.setPlace(place.wire());
    }
    return wire.addAllNumbers(numbers).build();
  }

  private static UUID uuid(String text) {
    return text.isEmpty() ? null : UUID.fromString(text);
  }
}
