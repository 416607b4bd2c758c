/* measure COMMAND...: prints its wall time and CPU time in ms, and its largest process's peak in
 * MB. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cpu/threads.h"

static double
milliseconds(struct timeval time)
{
	return 1e3 * (double)time.tv_sec + 1e-3 * (double)time.tv_usec;
}

int
main(int count, char **words)
{
	double began = fx_seconds();
	struct rusage usage;
	int status;

	if (count < 2)
		return 2;
	if (fork() == 0) {
		dup2(STDERR_FILENO, STDOUT_FILENO);
		execvp(words[1], words + 1);
		perror(words[1]);
		_exit(127);
	}
	if (wait4(-1, &status, 0, &usage) < 0 || status != 0)
		return 1;
	printf("%.1f %.1f %.1f\n", 1e3 * (fx_seconds() - began),
	    milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
	    (double)usage.ru_maxrss * 1024 / 1e6);
	return 0;
}
