#pragma once

namespace sluice::http {

/// How far a parser got through a message.
enum class ParseStep { need_more, head, body, end, refused };

}  // namespace sluice::http
