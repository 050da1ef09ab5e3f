import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.AsciiString;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Date;

/** Turns values into HTTP messages and back. For use on the one event loop only. */
final class Messages {
  private static final AsciiString PLAIN_TEXT = AsciiString.cached("text/plain; charset=utf-8");
  private static final AsciiString DATA_FIELD = AsciiString.cached("data: ");
  private static final AsciiString FRAME_END = AsciiString.cached("\n\n");
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final ObjectReader STUDENTS_READER = MAPPER.readerFor(Student[].class);
  private static final ObjectWriter STUDENTS_WRITER = MAPPER.writerFor(Student[].class);
  private static final ObjectWriter STUDENT_WRITER = MAPPER.writerFor(Student.class);

  private static long dateSecond;
  private static AsciiString dateText;

  static Student[] readStudents(ByteBuf body) throws IOException {
    return STUDENTS_READER.readValue((InputStream) new ByteBufInputStream(body));
  }

  static HttpResponse text(ByteBufAllocator allocator, HttpResponseStatus status, String text) {
    return whole(status, PLAIN_TEXT, ByteBufUtil.writeUtf8(allocator, text));
  }

  static HttpResponse json(ByteBufAllocator allocator, Student student) {
    return json(encode(STUDENT_WRITER, student, allocator.buffer()));
  }

  static HttpResponse json(ByteBufAllocator allocator, Student[] students) {
    return json(encode(STUDENTS_WRITER, students, allocator.buffer()));
  }

  static HttpResponse eventStreamHead() {
    var head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, false);
    head.headers()
        .add(HttpHeaderNames.DATE, date())
        .add(HttpHeaderNames.CONTENT_TYPE, "text/event-stream")
        .add(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_CACHE)
        .add("x-accel-buffering", "no")
        .add(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
    return head;
  }

  static HttpContent event(ByteBufAllocator allocator, Student student) {
    return eventAfter(allocator.buffer(), student);
  }

  static HttpContent numberedEvent(ByteBufAllocator allocator, long number, Student student) {
    return eventAfter(ByteBufUtil.writeAscii(allocator, "id: 1-0123456789abcdef-" + number + "\n"), student);
  }

  private static HttpContent eventAfter(ByteBuf frame, Student student) {
    ByteBufUtil.copy(DATA_FIELD, frame);
    ByteBufUtil.copy(FRAME_END, encode(STUDENT_WRITER, student, frame));
    return new DefaultHttpContent(frame);
  }

  static HttpContent eventStreamEnd(ByteBufAllocator allocator) {
    return new DefaultLastHttpContent(ByteBufUtil.writeAscii(allocator, "id: sluice-end\n\n"));
  }

  private static HttpResponse json(ByteBuf body) {
    return whole(HttpResponseStatus.OK, HttpHeaderValues.APPLICATION_JSON, body);
  }

  private static HttpResponse whole(HttpResponseStatus status, AsciiString type, ByteBuf body) {
    var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, body, false);
    response.headers()
        .add(HttpHeaderNames.DATE, date())
        .add(HttpHeaderNames.CONTENT_TYPE, type)
        .addInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes());
    return response;
  }

  private static ByteBuf encode(ObjectWriter writer, Object value, ByteBuf into) {
    try {
      writer.writeValue((OutputStream) new ByteBufOutputStream(into), value);
      return into;
    } catch (IOException error) {
      into.release();
      throw new UncheckedIOException(error);
    }
  }

  private static AsciiString date() {
    long now = System.currentTimeMillis();
    if (now / 1000 != dateSecond) {
      dateSecond = now / 1000;
      dateText = new AsciiString(DateFormatter.format(new Date(now)));
    }
    return dateText;
  }
}
