sluice_add_layer(http USES io json PACKAGES llhttp nghttp2 ZLIB
                 LIBRARIES llhttp::llhttp nghttp2::nghttp2 ZLIB::ZLIB
                 HOT date.cpp detail/spare_buffers.cpp detail/transport.cpp headers.cpp http1/head_writer.cpp http1/request_checks.cpp
                     http1/request_parser.cpp http1/server_connection.cpp http1/server_connection_input.cpp
                     http1/server_connection_output.cpp message.cpp
                     http2/callbacks.cpp http2/field_list.cpp http2/pooled_memory.cpp http2/request_reader.cpp
                     http2/server_stream.cpp http2/session.cpp http2/stream.cpp)
