import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Answers the requests of one connection. It flushes once per read, or per full outbound buffer when streaming. */
final class Routes extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final String STUDENT_PREFIX = "/students/";

  // The server has one thread.
  private static final Set<ChannelHandlerContext> SUBSCRIBERS = new LinkedHashSet<>();
  private static long published;

  private int lastSent;
  private int lastWanted;

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) throws IOException {
    var target = new QueryStringDecoder(request.uri());
    String path = target.path();
    boolean get = request.method().equals(HttpMethod.GET);
    if (get && path.equals("/plaintext")) {
      write(context, Messages.text(context.alloc(), HttpResponseStatus.OK, "Hello, World!"));
    } else if (get && path.startsWith(STUDENT_PREFIX)) {
      int id = Integer.parseInt(path, STUDENT_PREFIX.length(), path.length(), 10);
      write(context, Messages.json(context.alloc(), Student.numbered(id)));
    } else if (request.method().equals(HttpMethod.POST) && path.equals("/students")) {
      write(context, Messages.json(context.alloc(), Messages.readStudents(request.content())));
    } else if (get && path.equals("/stream")) {
      startEvents(context, Integer.parseInt(target.parameters().get("n").get(0)));
      streamWhileWritable(context);
    } else if (get && path.equals("/ticks")) {
      startEvents(context, 0);
      var timer = context.executor().scheduleAtFixedRate(() -> tick(context), 1, 1, TimeUnit.SECONDS);
      context.channel().closeFuture().addListener(closed -> timer.cancel(false));
    } else if (get && path.equals("/subscribe")) {
      startEvents(context, 0);
      SUBSCRIBERS.add(context);
      // A write can close a channel, so the removal waits until publish has been through the set.
      context.channel().closeFuture()
          .addListener(closed -> context.executor().execute(() -> SUBSCRIBERS.remove(context)));
    } else if (request.method().equals(HttpMethod.POST) && path.equals("/publish")) {
      publish(context, Integer.parseInt(target.parameters().get("n").get(0)));
    } else {
      write(context, Messages.text(context.alloc(), HttpResponseStatus.NOT_FOUND, "Not Found"));
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    context.flush();
  }

  // This fires inside a flush, so going on in a later task keeps the stack flat and lets other streams have a turn.
  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (context.channel().isWritable()) context.executor().execute(() -> streamWhileWritable(context));
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (!(cause instanceof IOException)) cause.printStackTrace();
    context.close();
  }

  private void startEvents(ChannelHandlerContext context, int count) {
    lastSent = 0;
    lastWanted = count;
    write(context, Messages.eventStreamHead());
  }

  private void streamWhileWritable(ChannelHandlerContext context) {
    while (lastSent < lastWanted && context.channel().isWritable()) {
      writeNextEvent(context);
      if (lastSent == lastWanted) write(context, Messages.eventStreamEnd(context.alloc()));
    }
    context.flush();
  }

  private static void publish(ChannelHandlerContext context, int count) {
    for (int id = 1; id <= count; id++) {
      HttpContent event = Messages.numberedEvent(context.alloc(), ++published, Student.numbered(id));
      for (var subscriber : SUBSCRIBERS) write(subscriber, event.retainedDuplicate());
      event.release();
    }
    SUBSCRIBERS.forEach(ChannelHandlerContext::flush);
    write(context, Messages.text(context.alloc(), HttpResponseStatus.OK, "published"));
  }

  private void tick(ChannelHandlerContext context) {
    writeNextEvent(context);
    context.flush();
  }

  private void writeNextEvent(ChannelHandlerContext context) {
    write(context, Messages.event(context.alloc(), Student.numbered(++lastSent)));
  }

  private static void write(ChannelHandlerContext context, Object message) {
    context.write(message, context.voidPromise());
  }
}
