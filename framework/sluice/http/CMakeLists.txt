sluice_add_layer(http USES io json PACKAGES llhttp nghttp2 ZLIB
                 LIBRARIES llhttp::llhttp nghttp2::nghttp2 ZLIB::ZLIB
                 HOT date.cpp detail/spare_buffers.cpp detail/transport.cpp headers.cpp http1/head_writer.cpp http1/request_checks.cpp
                     http1/request_parser.cpp http1/server_connection.cpp http1/server_connection_input.cpp
                     http1/server_connection_output.cpp message.cpp)
