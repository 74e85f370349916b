#pragma once

#include "hook/managers.h"

namespace dejabug {

// Makes every commit run dejabug, without changing what other hooks do. Where that is not sure, it changes
// nothing and throws Error.
HookHome install_hook(const Repository& repository);

// Takes out all that `install_hook` added. Returns false if there was nothing.
bool uninstall_hook(const Repository& repository);

}  // namespace dejabug
