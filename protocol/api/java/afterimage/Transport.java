package afterimage;

import afterimage.wire.Wire;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A socket that carries frames, and waits only in {@link #await}. For the client's own thread. */
final class Transport implements Closeable {
  private static final int WRITES_IN_A_ROW = 256;

  private final SocketChannel channel;
  private final SelectionKey key;
  private ByteBuffer input = ByteBuffer.allocate(1 << 16);
  private ByteBuffer output;

  /** The first frame goes as soon as it has connected. */
  Transport(Selector selector, SocketAddress address, byte[] firstFrame) throws IOException {
    boolean local = address instanceof UnixDomainSocketAddress;
    channel = local ? SocketChannel.open(StandardProtocolFamily.UNIX) : SocketChannel.open();
    output = ByteBuffer.wrap(firstFrame);
    try {
      if (!local) {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      }
      key = channel.configureBlocking(false).register(selector, 0);
      channel.connect(address);
    } catch (IOException | RuntimeException error) {
      channel.close();
      throw error;
    }
  }

  /** Waits for the socket, or for a wake-up of its selector. */
  void await(long milliseconds) throws IOException {
    int write = output.hasRemaining() ? SelectionKey.OP_WRITE : 0;
    key.interestOps(channel.isConnected() ? SelectionKey.OP_READ | write : SelectionKey.OP_CONNECT);
    key.selector().select(ready -> {}, Math.max(1, milliseconds));
  }

  /** Writes until the socket is full, the source gives null, or it is time to read again. */
  void write(Supplier<byte[]> frames) throws IOException {
    for (int writes = 0; channel.finishConnect(); writes++) {
      if (!output.hasRemaining()) {
        byte[] frame = frames.get();
        if (frame == null) {
          return;
        }
        output = ByteBuffer.wrap(frame);
      }
      if (writes == WRITES_IN_A_ROW || channel.write(output) == 0) {
        return;
      }
    }
  }

  /** Hands on each whole response that has come, and says whether any bytes had. */
  boolean read(Consumer<Wire.Response> responses) throws IOException {
    int count = channel.finishConnect() ? channel.read(input) : 0;
    if (count < 0) {
      throw new EOFException("it hung up");
    }

    input.flip();
    int needed = 0;
    while (input.remaining() >= Integer.BYTES) {
      int size = input.getInt(input.position());
      if (size < 0 || size > Frames.MAX_SIZE) {
        throw new IOException("what answered is not Afterimage's plugin API");
      }
      needed = Integer.BYTES + size;
      if (needed > input.remaining()) {
        break;
      }
      responses.accept(
          Wire.Response.parseFrom(input.slice(input.position() + Integer.BYTES, size)));
      input.position(input.position() + needed);
    }
    input = needed > input.capacity() ? ByteBuffer.allocate(needed).put(input) : input.compact();
    return count > 0;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
