/* Holds a pod's namespaces until a signal ends it. */
#include <signal.h>
#include <unistd.h>

static void end(int number) { _exit(0); }

int main(void) {
    signal(SIGTERM, end);
    for (;;) pause();
}
