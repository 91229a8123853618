"""Thirty model-written, model-labelled situations, each after the public page that it names."""

from pathlib import Path

from tests.features.diagnose.situations.harness import Ticket, situation
from tests.network import daemons, services
from tests.network.site import FAR_IP, FIRST_RESOLVER, HOSTS, LAN_IP, SECOND_RESOLVER

CURL = "curl -sS --max-time 15"
STATUS = f"{CURL} -o /dev/null -w 'status %{{http_code}}\\n'"
PING = "ping -n -c1 -W3"
SSH = (
    "ssh -F /dev/null -o BatchMode=yes -o StrictHostKeyChecking=no "
    "-o UserKnownHostsFile=/dev/null -o PubkeyAuthentication=no -o ConnectTimeout=6"
)


def publish(site, *names):
    """Both resolvers give the server's address for these names."""
    for router in (site.gateway, site.edge):
        daemons.dnsmasq(router, "--local=/#/", *(f"--host-record={n},{FAR_IP}" for n in names))


def use_resolver(address):
    Path("/etc/resolv.conf").write_text(f"nameserver {address}\n")


def nginx(host, servers, *ports):
    temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = " ".join(f"{name}_temp_path {host.folder};" for name in temporary)
    configuration = host.write(
        "nginx.conf",
        f"daemon off; master_process off; user root root; pid {host.folder}/nginx.pid; events {{}}"
        f"http {{ access_log off; {paths} {servers} }}",
    )
    host.start("nginx", "-e", "stderr", "-c", configuration, ports=ports)


def certificate_lines(site, name):
    pem = site.authority.issue(site.server, name)
    return f"ssl_certificate {pem}; ssl_certificate_key {pem};"


def https_site(site, name, rules):
    publish(site, name)
    server = f"server {{ listen 443 ssl; {certificate_lines(site, name)} {rules} }}"
    nginx(site.server, server, 443)


def haproxy_ending_tls(site, name, backend_port):
    configuration = site.server.write(
        "haproxy.cfg",
        "global\n maxconn 200\n nbthread 1\n"
        "defaults\n mode http\n timeout connect 5s\n timeout client 30s\n timeout server 30s\n"
        f"listen site\n bind :443 ssl crt {site.authority.issue(site.server, name)}\n"
        f" server web 127.0.0.1:{backend_port}\n",
    )
    site.server.start("haproxy", "-db", "-f", configuration, ports=[443])


# This machine


@situation("local_config")
def compose_bridge_hides_the_company_subnet(site):
    """A Compose network took the range of the company's tools. From https://github.com/docksal/docksal/issues/696"""
    site.server.configure("addr add 172.20.4.15/32 dev eth0")
    site.edge.configure(f"route add 172.20.4.0/24 via {FAR_IP}")
    daemons.nginx(site.server, title="Tools")
    daemons.dnsmasq(site.edge, "--local=/#/", "--host-record=tools.corp.test,172.20.4.15")
    use_resolver(FIRST_RESOLVER)
    site.client.run("curl", "-sSf", "--max-time", "15", "http://tools.corp.test/")
    bridge, container = "br-5d1f0c7a92be", site.spare("container")
    site.client.configure(
        f"link add {bridge} up type bridge",
        f"addr add 172.20.0.1/16 dev {bridge}",
        f"link add veth3a91c0e type veth peer name eth0 netns {container.name}",
        f"link set veth3a91c0e master {bridge} up",
    )
    container.configure("addr add 172.20.0.2/16 dev eth0", "link set eth0 up")
    return Ticket(
        "http://tools.corp.test/",
        f"{CURL} -v http://tools.corp.test/; ip route get 172.20.4.15",
        shows=f"(?s)No route to host.*dev {bridge}",
    )


@situation("local_config")
def forgotten_hosts_line_names_the_old_database(site):
    """The database moved and DNS followed, but a hosts line did not. From https://packetpilotai.com/blog/failure-02-forgotten-hosts-file"""
    site.neighbour()
    daemons.redis(site.server)
    publish(site, "db.corp.test")
    Path("/etc/hosts").write_text(f"{HOSTS}{LAN_IP} db.corp.test\n")
    return Ticket(
        "db.corp.test:6379",
        "redis-cli -h db.corp.test ping; redis-cli -h $(dig +short db.corp.test) ping",
        shows="(?s)Connection refused.*PONG",
    )


@situation("local_network_blocked")
def kill_switch_stays_on_without_its_tunnel(site):
    """Rules let out only the local network and a tunnel that is down. From https://github.com/pia-foss/manual-connections/issues/169"""
    https_site(site, "news.test", "return 200 news;")
    use_resolver(SECOND_RESOLVER)
    site.client.filter(
        'oifname "lo" accept; oifname "tun*" accept; ip daddr 10.70.0.0/24 accept\n'
        "udp dport 1197 accept; reject with icmp type net-unreachable",
        hook="output",
        family="ip",
    )
    return Ticket(
        "https://news.test/",
        f"{CURL} https://news.test/; {PING} {SECOND_RESOLVER}; {PING} {FAR_IP}",
        shows=r"(?s)curl: \((7|28)\).* 1 received.*From 10\.70\.0\.1 .*Net Unreachable",
    )


# Names


@situation("dns_server_unreachable")
def resolv_conf_names_a_stopped_stub(site):
    """The stub resolver was turned off, and resolv.conf still names it. From https://linuxlab.io/en/courses/linux/kb/systemd-resolved"""
    daemons.nginx(site.server, title="Packages")
    publish(site, "mirror.test")
    Path("/etc/resolv.conf").write_text("nameserver 127.0.0.53\noptions edns0 trust-ad\nsearch .\n")
    return Ticket(
        "http://mirror.test/",
        f"{CURL} http://mirror.test/; dig +tries=1 mirror.test",
        shows="(?s)Could not resolve host.*127.0.0.53#53: connection refused",
    )


@situation("dns_error")
def zone_signatures_have_expired(site):
    """Nobody signed the zone again, so a validating resolver fails it. From https://infrarunbook.com/article/dnssec-validation-failure"""
    resolver, folder = site.edge, site.edge.folder
    resolver.write(
        "zone",
        "$ORIGIN shop.test.\n$TTL 300\n@ SOA ns admin 1 3600 600 86400 300\n@ NS ns\n"
        f"ns A {FIRST_RESOLVER}\nwww A {FAR_IP}\n",
    )
    script = (
        f"cd {folder} && key=$(ldns-keygen -a ECDSAP256SHA256 -k shop.test) && "
        "ldns-signzone -i 20240101000000 -e 20240201000000 zone $key && cp $key.ds anchor"
    )
    resolver.run("sh", "-c", script)
    configuration = resolver.write(
        "unbound.conf",
        f'server:\n interface: {FIRST_RESOLVER}\n access-control: 10.0.0.0/8 allow\n username: ""\n'
        f' chroot: ""\n pidfile: ""\n directory: "{folder}"\n use-syslog: no\n'
        ' trust-anchor-file: anchor\n local-zone: "." refuse\n local-zone: "test." static\n'
        ' local-zone: "shop.test." transparent\n'
        "auth-zone:\n name: shop.test\n zonefile: zone.signed\n for-downstream: no\n",
    )
    resolver.start("unbound", "-d", "-c", configuration, ports=[53])
    use_resolver(FIRST_RESOLVER)
    daemons.nginx(site.server, title="Shop")
    return Ticket(
        "http://www.shop.test/",
        f"{CURL} http://www.shop.test/; dig www.shop.test; dig +cd +short www.shop.test",
        shows=f"(?s)Could not resolve host.*SERVFAIL.*{FAR_IP}",
    )


@situation("dns_no_such_name", "dns_error")  # The router says that it blocks the name.
def rebind_protection_strips_a_private_address(site):
    """The router drops private addresses from upstream answers. From https://github.com/sbyx/ohybridproxy/issues/3"""
    daemons.dnsmasq(site.edge, "--local=/#/", f"--host-record=nas.home.test,{FAR_IP}")
    daemons.dnsmasq(site.gateway, "--stop-dns-rebind", f"--server={FIRST_RESOLVER}")
    use_resolver(SECOND_RESOLVER)
    daemons.sshd(site.server, 22)
    return Ticket(
        "nas.home.test",
        f"{PING} nas.home.test; dig +short @{FIRST_RESOLVER} nas.home.test",
        shows=f"(?s)No address associated with hostname.*{FAR_IP}",
    )


@situation("dns_slow")
def firewall_passes_one_dns_reply_per_port(site):
    """A and AAAA queries share a port, and a firewall drops the later reply. From https://avday.cn/post/83.html"""
    https_site(site, "api.test", "return 200 pong;")
    use_resolver(FIRST_RESOLVER)
    rules = """table ip sessions {
        set answered { type inet_service; flags dynamic, timeout; timeout 3s; }
        chain forward {
            type filter hook forward priority 0;
            udp sport 53 udp dport @answered drop
            udp sport 53 add @answered { udp dport }
        }
    }
    """
    site.gateway.run("nft", "-f", "-", stdin=rules)
    return Ticket(
        "https://api.test/",
        "curl -sS --max-time 30 -w ' lookup %{time_namelookup}' https://api.test/",
        shows=r"pong lookup ([4-9]|\d\d)\.",
    )


# The path


@situation("host_down")
def nothing_holds_the_address_on_the_lan(site):
    """The machine on the same segment is off, so ARP gets no answer. From https://penguin-gym-linux.com/en/articles/troubleshooting/no-route-to-host"""
    site.neighbour()
    return Ticket(
        "ssh://pi@10.71.0.23",
        f"{PING} {LAN_IP} && {SSH} pi@10.71.0.23",
        shows="(?s) 1 received.*No route to host",
    )


@situation("path_broken")
def far_gateway_does_not_forward(site):
    """The other office's gateway answers, but IP forwarding is off there. From https://rawops.dev/runbooks/wireguard-peer-unreachable-networking-troubleshooting"""
    daemons.nginx(site.server, title="Files")
    site.edge.sysctl("ipv4/ip_forward", 0)
    return Ticket(
        f"http://{FAR_IP}/",
        f"{PING} {site.edge.ip} && {CURL} --connect-timeout 4 http://{FAR_IP}/",
        shows=r"(?s) 1 received.*curl: \(28\)",
    )


@situation("mtu_black_hole", mtus={1: 1400})
def ssh_stalls_in_key_exchange_across_a_tunnel(site):
    """A tunnel is narrow, and its ICMP errors never arrive. From https://servers.ustclug.org/2014/07/freeshell-ipv4-ssh/"""
    daemons.sshd(site.server, 22)
    for router in site.chain.routers:
        site.chain.hide_too_big(router)
    return Ticket(
        f"ssh://{FAR_IP}",
        f"timeout 8 {SSH} -v {FAR_IP}; {PING} -s 1300 {FAR_IP}; {PING} -M do -s 1450 {FAR_IP}",
        shows=r"(?s)expecting SSH2_MSG_KEX_ECDH_REPLY\s+PING.* 1 received.* 0 received, 100%",
    )


@situation("ipv6_broken")
def name_has_an_ipv6_address_that_is_not_routed(site):
    """A server registered an AAAA record on a network that does not route IPv6. From https://serverfault.com/questions/548777/how-to-prevent-delays-associated-with-ipv6-aaaa-records"""
    daemons.sshd(site.server, 22)
    site.edge.filter("meta nfproto ipv6 drop", hook="forward")
    return Ticket(
        "dual.test:22",
        f"{SSH} -v dual.test; {SSH} -4 dual.test",
        shows="(?s)fd70:2::2 port 22: Connection timed out.*Permission denied",
    )


@situation("proxy_failed")
def wildcard_in_no_proxy_matches_nothing(site):
    """`*.corp.test` exempts no host, and the proxy turns internal names away. From https://github.com/curl/curl/issues/2773"""
    https_site(site, "git.corp.test", "return 200 repository;")
    proxy = site.neighbour()
    internal = proxy.write("internal", "corp\\.test$\n")
    configuration = proxy.write("tinyproxy.conf", f'Port 8080\nTimeout 30\nFilter "{internal}"\n')
    proxy.start("tinyproxy", "-d", "-c", configuration, ports=[8080])
    address = f"http://{LAN_IP}:8080"
    return Ticket(
        "https://git.corp.test/",
        f"{CURL} https://git.corp.test/; {CURL} --noproxy .corp.test https://git.corp.test/",
        shows="(?s)CONNECT.* 403.*repository",
        environment={
            "http_proxy": address,
            "https_proxy": address,
            "no_proxy": "*.corp.test,127.0.0.1,localhost",
        },
    )


# Ports


@situation("port_filtered")
def provider_drops_outbound_port_25(site):
    """Port 25 times out while the same server greets on 587. From https://dechonet.pages.dev/guides/smtp-port-25-blocked"""
    publish(site, "mail.office.test")
    services.opensmtpd(site.server, 25)
    site.server.start("socat", "TCP-LISTEN:587,fork,reuseaddr", "TCP:127.0.0.1:25", ports=[587])
    site.edge.filter("tcp dport 25 drop", hook="forward")
    return Ticket(
        "smtp://mail.office.test:25",
        "nc -vz -w4 mail.office.test 25; swaks -s mail.office.test:587 --quit-after banner",
        shows="(?s)timed out.*220 mail.office.test",
    )


@situation("port_closed")
def chrony_without_allow_serves_nobody(site):
    """With no `allow` line, chronyd never opens the NTP port. From https://github.com/SUSE/DeepSea/pull/1615"""
    publish(site, "time.corp.test")
    server = site.server
    settings = ("local stratum 8", "bindcmdaddress /", f"pidfile {server.folder}/chronyd.pid")
    server.start("chronyd", "-d", "-x", "-u", "root", *settings, ports=[323])  # -x spares the clock
    return Ticket(
        "udp://time.corp.test:123",
        r"printf '\x23%047d' 0 | tr 0 '\000' | socat -t3 - UDP4:time.corp.test:123",
        shows="Connection refused",
    )


@situation("port_closed")
def directory_redirect_leaks_the_inner_port(site):
    """Behind a proxy, nginx adds a slash and its own port to the address. From https://www.klonmaschine.de/technik/nginx-hinter-einem-reverse-proxy-fuhrt-zu-falschem-port-und-domain/"""
    publish(site, "docs.test")
    (site.server.folder / "guide").mkdir()
    site.server.write("guide/index.html", "guide")
    nginx(site.server, f"server {{ listen 127.0.0.1:8080; root {site.server.folder}; }}", 8080)
    haproxy_ending_tls(site, "docs.test", 8080)
    return Ticket(
        "https://docs.test/guide",
        f"{CURL} -Lv https://docs.test/guide",
        shows="(?s)301 Moved.*port 8080 failed: Connection refused",
    )


# Services


@situation("service_refused")
def mariadb_has_no_account_for_this_host(site):
    """Every account is for localhost, so the server ends the talk before a login. From https://pgref.dev/mariadb/errors/1130-host-not-allowed"""
    server, data = site.server, site.server.folder / "mariadb"
    options = ("--no-defaults", f"--datadir={data}", "--user=root", "--skip-name-resolve")
    options += ("--skip-innodb", "--default-storage-engine=MyISAM")
    server.run("mariadb-install-db", *options, "--skip-test-db")
    server.start("mariadbd", *options, f"--socket={data}/socket", "--port=3306", ports=[3306])
    return Ticket(
        "app.test:3306",
        "mariadb --no-defaults --connect-timeout=15 -h app.test -u app -e 'select 1'",
        shows="is not allowed to connect to this MariaDB server",
    )


@situation("service_slow")
def mail_greeting_waits_for_reverse_dns(site):
    """The mail server cannot reach its first resolver, and greets only when the lookup ends. From https://cisco.com/c/en/us/support/docs/security/email-security-appliance/118016-troubleshoot-esa-00.html"""
    publish(site, "mail.office.test")
    services.opensmtpd(site.server, 25)
    site.edge.filter(f"ip saddr {FAR_IP} meta l4proto {{ tcp, udp }} th dport 53 drop")
    return Ticket(
        "smtp://mail.office.test",
        "swaks -s mail.office.test --quit-after banner --timeout 35 --show-time-lapse",
        shows=r"(?s)response in ([3-9]|\d\d)\.\d+s\s+<-  220 ",
    )


@situation("service_silent")
def hung_dashboard_still_takes_connections(site):
    """An application stuck on its database accepts and never replies. From https://github.com/prometheus-junkyard/promdash/issues/371"""
    site.server.listen(3000)
    return Ticket(
        "http://app.test:3000/",
        "curl -sSv --max-time 5 http://app.test:3000/",
        shows="(?s)Connected to app.test.*timed out .* with 0 bytes received",
    )


@situation("http_error")
def backend_behind_tls_offload_redirects_for_ever(site):
    """The backend sees plain HTTP each time, and sends the client to HTTPS again. From https://www.simplefastwebsites.com/errors/links/x-forwarded-proto-redirect-loop/"""
    publish(site, "blog.test")
    upgrade = "if ($scheme = http) { return 301 https://$host$request_uri; }"
    nginx(site.server, f"server {{ listen 80; {upgrade} }}", 80)
    haproxy_ending_tls(site, "blog.test", 80)
    return Ticket(
        "http://blog.test/",
        f"{CURL} -L --max-redirs 20 -o /dev/null http://blog.test/",
        shows=r"Maximum \(20\) redirects",
    )


# TLS


@situation("wrong_protocol")
def nginx_listens_on_443_without_ssl(site):
    """The certificate is set up, but the listen line lacks `ssl`. From https://www.explaintopic.com/nginx/nginx-listening-on-port-443-without-ssl-configuration-1766213214.html"""
    lines = certificate_lines(site, "app.test")
    nginx(site.server, f"server {{ listen 443; {lines} return 200 hello; }}", 443)
    return Ticket("https://app.test/", f"{CURL} https://app.test/", shows="wrong version number")


@situation("tls_handshake")
def proxy_rejects_a_handshake_without_a_name(site):
    """A URL with an address sends no server name, and the default host rejects it. From https://github.com/NginxProxyManager/nginx-proxy-manager/issues/2742"""
    nginx(
        site.server,
        "server { listen 443 ssl default_server; ssl_reject_handshake on; }"
        f"server {{ listen 443 ssl; server_name app.test; {certificate_lines(site, 'app.test')} }}",
        443,
    )
    return Ticket(f"https://{FAR_IP}/", f"{CURL} https://{FAR_IP}/", shows="unrecognized name")


@situation("tls_untrusted")
def server_omits_its_intermediate_certificate(site):
    """After a renewal, nginx serves the leaf and not the full chain. From https://devtoolsonline.dev/blog/ssl-certificate-chains-debugging/"""
    folder = site.server.folder

    def issue(name, issuer, *extensions):
        key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc")
        files = ("-keyout", folder / f"{name}.key", "-out", folder / f"{name}.crt")
        signer = ("-CA", folder / f"{issuer}.crt", "-CAkey", folder / f"{issuer}.key")
        options = (*key, *files, *(signer if issuer else ()), "-subj", f"/CN={name}")
        site.server.run("openssl", "req", "-x509", *options, *(f"-addext={e}" for e in extensions))

    issue("root", None, "keyUsage=keyCertSign")
    issue("intermediate", "root", "keyUsage=keyCertSign")
    issue("app.test", "intermediate", "basicConstraints=CA:FALSE", "subjectAltName=DNS:app.test")
    leaf = f"ssl_certificate {folder}/app.test.crt; ssl_certificate_key {folder}/app.test.key;"
    nginx(site.server, f"server {{ listen 443 ssl; {leaf} return 200 hello; }}", 443)
    root = str(folder / "root.crt")
    return Ticket(
        "https://app.test/",
        f"{CURL} https://app.test/; cd {folder}; "
        "openssl verify -CAfile root.crt -untrusted intermediate.crt app.test.crt",
        shows="(?s)unable to get local issuer certificate.*app.test.crt: OK",
        environment={"SSL_CERT_FILE": root, "CURL_CA_BUNDLE": root},
    )


@situation("tls_expired")
def dovecot_was_not_reloaded_after_renewal(site):
    """The mail server still holds the certificate that ran out. From https://github.com/LukeSmithxyz/emailwiz/issues/149"""
    server = site.server
    publish(site, "mail.office.test")
    pem = site.authority.issue(server, "mail.office.test", days_left=-2)
    configuration = server.write(
        "dovecot.conf",
        f"protocols = imap\nlisten = *\nssl_cert = <{pem}\nssl_key = <{pem}\n"
        f"base_dir = {server.folder}/run\nstate_dir = {server.folder}/state\n"
        "log_path = /dev/stderr\nservice anvil {\nchroot =\n}\nservice imap-login {\nchroot =\n"
        "inet_listener imap {\nport = 143\n}\ninet_listener imaps {\nport = 993\n}\n}\n"
        "default_login_user = guest\ndefault_internal_user = guest\n"
        "default_internal_group = guest\n"
        "passdb {\ndriver = passwd-file\nargs = /dev/null\n}\nuserdb {\ndriver = static\n}\n",
    )
    server.sysctl("ipv4/ip_unprivileged_port_start", 0)
    server.start(*services._as_guest(server), "dovecot", "-F", "-c", configuration, ports=[993])
    return Ticket(
        "imaps://mail.office.test",
        f"{CURL} imaps://mail.office.test/",
        shows="certificate has expired",
    )


@situation("tls_name_mismatch")
def directory_is_reached_by_an_alias(site):
    """The certificate names the machine, and clients use its alias. From https://github.com/rundeck/rundeck/pull/482"""
    publish(site, "ldap.corp.test", "ldap1.corp.test")
    pem = site.authority.issue(site.server, "ldap1.corp.test")
    configuration = site.server.write(
        "slapd.conf", f"TLSCertificateFile {pem}\nTLSCertificateKeyFile {pem}\n"
    )
    site.server.start("slapd", "-d0", "-f", configuration, "-h", "ldaps:///", ports=[636])
    search = "ldapsearch -x -o nettimeout=15 -s base -b ''"
    return Ticket(
        "ldaps://ldap.corp.test",
        f"{search} -d1 -H ldaps://ldap.corp.test; {search} -H ldaps://ldap1.corp.test",
        shows="(?s)does not match.*result: 0 Success",
        environment={"LDAPTLS_CACERT": str(site.authority.path)},
    )


# Healthy


@situation("ok")
def routers_and_host_ration_their_icmp(site):
    """Probes show heavy loss on the way, and real traffic loses nothing. From https://docs.edisglobal.com/faq/ip-addresses/understanding-packet-loss-in-mtr-traceroute.md"""
    https_site(site, "vps.test", "return 200 hello;")
    site.gateway.filter("icmp type time-exceeded numgen inc mod 5 != 0 drop", hook="output")
    site.edge.filter("icmp type { time-exceeded, echo-reply } drop", hook="output")
    site.server.filter("icmp type echo-request limit rate over 1/second burst 2 packets drop")
    return Ticket(
        "https://vps.test/",
        f"ping -nq -c10 -i0.1 -W1 {FAR_IP}; {CURL} https://vps.test/",
        shows=r"(?s) [1-9]0% packet loss.*hello",
    )


@situation("ok")
def registry_asks_for_a_login(site):
    """A 401 on /v2/ is how a working registry greets a client. From https://github.com/distribution/distribution/issues/629"""
    https_site(
        site,
        "registry.test",
        "add_header WWW-Authenticate 'Basic realm=\"Registry\"' always;"
        "add_header Docker-Distribution-Api-Version registry/2.0 always;"
        'default_type application/json; return 401 \'{"errors":[{"code":"UNAUTHORIZED"}]}\';',
    )
    url = "https://registry.test/v2/"
    return Ticket(url, f"{CURL} -i {url}", shows="(?s)401 Unauthorized.*WWW-Authenticate: Basic")


@situation("ok")
def shop_sets_a_cookie_and_redirects_to_itself(site):
    """The first visit looks like a loop, and ends once the cookie comes back. From https://github.com/encode/httpx/issues/821"""
    https_site(
        site,
        "shop.test",
        'location / { if ($cookie_region = "") { add_header Set-Cookie "region=north; Path=/";'
        "return 302 https://shop.test$request_uri; } return 200 catalogue; }",
    )
    return Ticket("https://shop.test/", f"{CURL} -L -b '' https://shop.test/", shows="catalogue")


@situation("ok")
def page_answers_head_with_404(site):
    """Monitors that send HEAD call the site down, while GET works. From https://github.com/CoreBunch/Instatic/issues/306"""
    https_site(site, "pages.test", "if ($request_method = HEAD) { return 404; } return 200 page;")
    url = "https://pages.test/contact"
    return Ticket(url, f"{STATUS} -I {url}; {STATUS} {url}", shows=r"status 404\s+status 200")


@situation("ok")
def postgres_demands_tls_with_a_self_signed_certificate(site):
    """Plain connections are rejected, and psql by default encrypts without verifying. From https://github.com/sqlpad/sqlpad/issues/954"""
    pem = daemons.certificate(site.server, "ip-10-70-2-2.test")
    pem.chmod(0o600)
    rules = site.server.write("pg_hba.conf", "hostssl all all all scram-sha-256\n")
    settings = ("ssl=on", f"ssl_cert_file={pem}", f"ssl_key_file={pem}", f"hba_file={rules}")
    services.postgresql(site.server, 5432, settings=("shared_buffers=1MB", *settings))
    url = "postgresql://owner@app.test/postgres"
    return Ticket(
        url,
        f"PGSSLMODE=disable psql -Xw {url}; psql -Xw {url}",
        shows="(?s)no encryption.*no password supplied",
    )


@situation("ok")
def dead_proxy_is_bypassed_for_the_domain(site):
    """The proxy is gone, but no_proxy exempts the site by its suffix. From https://github.com/curl/curl/issues/9821"""
    https_site(site, "wiki.corp.test", "return 200 welcome;")
    return Ticket(
        "https://wiki.corp.test/",
        f"{CURL} https://app.test/; {CURL} https://wiki.corp.test/",
        shows="(?s)127.0.0.5 port 3128.*welcome",
        environment={
            "http_proxy": "http://127.0.0.5:3128",
            "https_proxy": "http://127.0.0.5:3128",
            "no_proxy": "localhost,.lab.test,.corp.test",
        },
    )
