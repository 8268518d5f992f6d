/* Takes the place of libwrap, which Debian's DCMTK links, and which would bring NIS and Kerberos into the wheel. DCMTK
   calls it only in a program that sets dcmTCPWrapperDaemonName, as bitdose does not. One that did would let nobody in.
 */

void* request_init(void* request, ...) { return request; }
void* request_set(void* request, ...) { return request; }

int hosts_access(void* request) {
    (void)request;
    return 0;
}
