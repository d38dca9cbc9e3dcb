#pragma once

/* How a command ends. The numbers are the program's exit statuses. */
typedef enum Status {
    STATUS_OK = 0,
    STATUS_NO = 1,        /* it failed, or the answer is no */
    STATUS_BAD_INPUT = 2, /* bad usage or unreadable input */
    STATUS_NOT_CHECKED = 3,
} Status;
