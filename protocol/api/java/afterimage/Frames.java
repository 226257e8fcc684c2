package afterimage;

import afterimage.AfterimageException.Code;
import afterimage.wire.Wire;
import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Requests as the bytes that are sent: a 4-byte length, and then the message. */
final class Frames {
  static final int MAX_SIZE = 4 << 20;
  static final Wire.Nothing NOTHING = Wire.Nothing.getDefaultInstance();

  private static final int UPLOAD_SIZE = 1 << 20;

  private Frames() {}

  static Wire.Request.Builder request() {
    return Wire.Request.newBuilder();
  }

  static byte[] of(Wire.Request.Builder request) {
    byte[] message = request.build().toByteArray();
    ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + message.length);
    return frame.putInt(message.length).put(message).array();
  }

  static byte[] of(Wire.Changes changes) {
    return of(request().setPush(Wire.Push.newBuilder().addWorlds(changes)));
  }

  /** Why Afterimage would hang up on this frame, or null if it would not. */
  static AfterimageException refusal(byte[] frame) {
    int size = frame.length - Integer.BYTES;
    if (size <= MAX_SIZE) {
      return null;
    }
    return new AfterimageException(Code.LIMIT, "a message of " + size + " bytes is over 4 MiB");
  }

  /** The frames that bring all of a file but its last part. */
  static List<byte[]> uploads(byte[] file) {
    List<byte[]> frames = new ArrayList<>();
    for (int start = 0; start < lastPartStart(file); start += UPLOAD_SIZE) {
      frames.add(of(request().setUpload(ByteString.copyFrom(file, start, UPLOAD_SIZE))));
    }
    return frames;
  }

  static ByteString lastPart(byte[] file) {
    int start = lastPartStart(file);
    return ByteString.copyFrom(file, start, file.length - start);
  }

  private static int lastPartStart(byte[] file) {
    return file.length - file.length % UPLOAD_SIZE;
  }
}
