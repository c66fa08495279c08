// Letting a signal end the process at once, but never while a file is half written.
#pragma once

namespace clkit::tool {

/// From now on, SIGINT, SIGTERM and SIGHUP wait for every SaveGuard, unless the process ignores them.
void guard_saves_from_signals();

/// While one exists, those signals are put off. The last to go ends the process as the signal would have.
class SaveGuard {
public:
    /// It does not return once a signal has come, so that no further save starts.
    SaveGuard();
    SaveGuard(const SaveGuard&) = delete;
    SaveGuard& operator=(const SaveGuard&) = delete;
    ~SaveGuard();
};

}  // namespace clkit::tool
