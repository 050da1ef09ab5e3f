# It is only headers, so the installed layer does not need it.
find_package(CLI11 REQUIRED)
# Before version 0.8 its target has no namespace.
set(yaml_cpp $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

sluice_add_layer(web USES http PACKAGES re2 yaml-cpp LIBRARIES $<BUILD_INTERFACE:CLI11::CLI11> re2::re2 ${yaml_cpp}
                 HOT detail/dispatcher.cpp detail/response_stream.cpp detail/route_table.cpp
                     detail/send_response.cpp server_response.cpp)

# Settings are read once, at start-up, and optimising these files would cost far more time than it saves.
set_source_files_properties(detail/settings/flags.cpp settings.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
