package afterimage;

import afterimage.wire.Wire;

/** A named part of a body, measured from its feet. It is a player's unless a kind is given. */
public final class BodyPart {
  final Wire.BodyPart.Builder wire;

  private BodyPart(String name, Wire.BodyPart.Builder shape) {
    wire = shape.setName(name);
  }

  public static BodyPart box(String name, Point low, Point high) {
    var box = Wire.BodyPart.Box.newBuilder().setLow(low.wire()).setHigh(high.wire());
    return new BodyPart(name, Wire.BodyPart.newBuilder().setBox(box));
  }

  public static BodyPart capsule(String name, Point from, Point to, double radius) {
    var spine = Wire.BodyPart.Capsule.newBuilder().setFrom(from.wire()).setTo(to.wire());
    return new BodyPart(name, Wire.BodyPart.newBuilder().setCapsule(spine.setRadius(radius)));
  }

  public static BodyPart sphere(String name, Point centre, double radius) {
    var sphere = Wire.BodyPart.Sphere.newBuilder().setCentre(centre.wire()).setRadius(radius);
    return new BodyPart(name, Wire.BodyPart.newBuilder().setSphere(sphere));
  }

  /** Of the actors that have it, such as "minecraft:zombie". */
  public BodyPart kind(String kind) {
    wire.setKind(kind);
    return this;
  }

  /** With the body's yaw. If so, the shape is of one who faces +z. */
  public BodyPart turns(boolean on) {
    wire.setTurns(on);
    return this;
  }
}
