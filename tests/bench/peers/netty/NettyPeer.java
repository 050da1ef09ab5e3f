import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.ResourceLeakDetector;

/** The Netty peer, on the NIO transport, since Debian ships no native one. Usage: java NettyPeer PORT */
public final class NettyPeer {
  private static final int LARGEST_BODY = 16 << 20;

  public static void main(String[] arguments) throws InterruptedException {
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    var loop = new NioEventLoopGroup(1);
    try {
      new ServerBootstrap()
          .group(loop)
          .channel(NioServerSocketChannel.class)
          .childOption(ChannelOption.TCP_NODELAY, true)
          .childHandler(new ChannelInitializer<SocketChannel>() {
            @Override
            protected void initChannel(SocketChannel channel) {
              channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(LARGEST_BODY), new Routes());
            }
          })
          .bind("127.0.0.1", Integer.parseInt(arguments[0])).sync()
          .channel().closeFuture().sync();
    } finally {
      loop.shutdownGracefully();
    }
  }
}
