package afterimage;

import afterimage.wire.Wire;

/** Who or what a body is. */
public final class Actor {
  final Wire.Actor.Builder wire = Wire.Actor.newBuilder();

  private Actor() {}

  public static Actor player(String name) {
    return new Actor().name(name);
  }

  /** A kind is named as in commands: "minecraft:zombie". */
  public static Actor of(String kind) {
    Actor actor = new Actor();
    actor.wire.setKind(kind);
    return actor;
  }

  public Actor name(String name) {
    wire.setName(name);
    return this;
  }

  /** The profile's "textures" property. A client shows no skin that is not signed. */
  public Actor skin(String textures, String signature) {
    wire.setSkin(textures).setSkinSignature(signature);
    return this;
  }

  /** What a dropped or thrown item is. */
  public Actor item(String item) {
    wire.setItem(item);
    return this;
  }

  /** What a falling block is. */
  public Actor block(String block) {
    wire.setBlock(block);
    return this;
  }

  public Actor baby(boolean baby) {
    wire.setBaby(baby);
    return this;
  }
}
