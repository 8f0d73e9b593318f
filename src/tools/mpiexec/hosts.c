#include "tools/mpiexec/hosts.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "node/job.h"
#include "tools/mpiexec/say.h"

#define SPACE " \t\r\n"
#define SLOTS_KEY "slots="

static bool is_own_address(const char *host)
{
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) != 1)
        return false;
    if (ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET)
        return true;
    struct ifaddrs *interfaces = NULL;
    if (getifaddrs(&interfaces) != 0)
        return false;
    bool own = false;
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        const struct sockaddr_in *socket = (const void *)each->ifa_addr;
        own |= socket && socket->sin_family == AF_INET && socket->sin_addr.s_addr == address.s_addr;
    }
    freeifaddrs(interfaces);
    return own;
}

/* Whether the names are equal, or one is the other with a domain added. */
static bool same_name(const char *one, const char *other)
{
    size_t shorter = min_size(strlen(one), strlen(other));
    return strncasecmp(one, other, shorter) == 0 && strchr(".", one[shorter]) &&
           strchr(".", other[shorter]);
}

/* No name is looked up: a resolver that is down would hold up a job that needs no network. */
static bool is_this_machine(const char *host)
{
    char own[HOST_NAME_MAX + 1] = "";
    gethostname(own, sizeof own - 1);
    return same_name(host, "localhost") || same_name(host, own) || is_own_address(host);
}

static int parse_slots(const char *host, const char *text)
{
    uint64_t slots = 0;
    if (!text_to_number(text, &slots))
        refuse("host %s: \"%s\" is not a number of slots", host, text);
    return (int)min_size(slots, JOB_MAX_RANKS + 1);
}

/* Checks "HOST[:SLOTS]", and cuts off the slots. */
static int check_host(char *entry)
{
    char *host = strsep(&entry, ":");
    if (!is_this_machine(host))
        refuse("host \"%s\" is not this machine, and Oriel runs on one machine only.\n"
               "mpiexec: The same binary runs across a cluster on another library of the MPI "
               "standard ABI:\nmpiexec: see \"Moving to a cluster\" in docs/building.md.",
               host);
    return entry ? parse_slots(host, entry) : 1;
}

static int add_slots(int total, int slots)
{
    return total > JOB_MAX_RANKS ? total : total + slots;
}

int hosts_check_list(const char *list)
{
    int total = 0;
    char *copy = strdup(list);
    for (char *rest = copy; rest;)
        total = add_slots(total, check_host(strsep(&rest, ",")));
    free(copy);
    return total;
}

static int check_line(char *line)
{
    line[strcspn(line, "#")] = '\0';
    char *host = strtok(line, SPACE);
    int slots = host ? check_host(host) : 0;
    for (char *word = strtok(NULL, SPACE); word; word = strtok(NULL, SPACE))
        if (strncmp(word, SLOTS_KEY, strlen(SLOTS_KEY)) == 0)
            slots = parse_slots(host, word + strlen(SLOTS_KEY));
    return slots;
}

int hosts_check_file(const char *path)
{
    FILE *file = fopen(path, "re");
    int total = 0;
    char line[1024];
    while (file && fgets(line, sizeof line, file))
        total = add_slots(total, check_line(line));
    if (!file || ferror(file))
        refuse("cannot read the host file %s: %s", path, strerror(errno));
    fclose(file);
    return total;
}
