package afterimage;

import afterimage.wire.Wire;

/** A place, in blocks. */
public record Point(double x, double y, double z) {
  Wire.Point wire() {
    return Wire.Point.newBuilder().setX(x).setY(y).setZ(z).build();
  }
}
