package afterimage;

import afterimage.wire.Wire;

/** A place, in blocks. */
public record Point(double x, double y, double z) {
  static Point of(Wire.Point wire) {
    return new Point(wire.getX(), wire.getY(), wire.getZ());
  }

  Wire.Point wire() {
    return Wire.Point.newBuilder().setX(x).setY(y).setZ(z).build();
  }
}
