package afterimage;

import afterimage.wire.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** How to reach Afterimage. With no socket or token of their own, they are the data folder's. */
record Settings(
    Path data, SocketAddress socket, String token, Wire.Hello greeting, Duration timeout) {
  /** It looks a host's name up anew, and so may wait. */
  SocketAddress address() throws UnknownHostException {
    if (socket instanceof InetSocketAddress host) {
      return new InetSocketAddress(InetAddress.getByName(host.getHostString()), host.getPort());
    }
    return socket == null ? UnixDomainSocketAddress.of(data.resolve("api.sock")) : socket;
  }

  /** It reads the token anew, as Afterimage may not have made it until now. */
  byte[] hello() throws IOException {
    String text = token == null ? Files.readString(data.resolve("api.token")) : token;
    Wire.Hello.Builder hello = greeting.toBuilder().setToken(text.replace("\uFEFF", "").strip());
    return Frames.of(Frames.request().setId(Connection.OWN_ID).setHello(hello));
  }
}
