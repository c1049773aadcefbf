package acceptance

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestAnExternalServerWithTLSAndAPassword(t *testing.T) {
	t.Parallel()
	config, certificate, _ := selfSigned(t)
	natsURL := rig.NewNATS(t, func(o *server.Options) {
		o.TLSConfig, o.TLSTimeout = config, 30
		o.Username, o.Password = "services", "hush"
	})
	as := func(login string) *rig.Feedwire {
		return rig.Join(t, strings.Replace(natsURL, "://", "://"+login+"@", 1), "", "")
	}

	if _, stderr, _ := as("services:hush").Run("serve"); !strings.Contains(stderr, "certificate") || strings.Contains(stderr, "hush") {
		t.Errorf("without --nats-ca: %s", stderr)
	}
	if _, stderr, _ := as("services:wrong").Run("serve", "--nats-ca", certificate); !strings.Contains(stderr, "Authorization") {
		t.Errorf("with the wrong password: %s", stderr)
	}
	feedwire := as("services:hush")
	feedwire.Args = []string{"--nats-ca", certificate}
	feedwire.Start()
	feedwire.Stop()
}

func TestAnExternalServerWithCredentialsFilesAndClientCertificates(t *testing.T) {
	t.Parallel()
	config, certificate, key := selfSigned(t)
	config.ClientAuth = tls.RequireAndVerifyClientCert
	issuer := newIssuer(t)
	_, servicesCreds := issuer.account(true)
	_, itemsCreds := issuer.account(true)
	system, _ := issuer.account(false)
	natsURL := rig.NewNATS(t, func(o *server.Options) {
		o.TLSConfig, o.TLSTimeout, o.TLSVerify = config, 30, true
		o.TrustedKeys, o.AccountResolver, o.SystemAccount = []string{issuer.public}, &issuer.accounts, system
	})
	blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
	feedwire := rig.Join(t, natsURL, "", manual+blogToHook(blog, receiver))
	feedwire.Env = append(feedwire.Env, "FEEDWIRE_NATS_CA="+certificate)
	withCertificate := []string{"--nats-cert", certificate, "--nats-key", key}
	withCreds := []string{"--nats-creds", servicesCreds, "--nats-items", natsURL, "--nats-items-creds", itemsCreds}

	for cause, args := range map[string][]string{"Authorization": withCertificate, "tls": withCreds} {
		if _, stderr, code := feedwire.Run(append([]string{"serve"}, args...)...); code == 0 || !strings.Contains(stderr, cause) {
			t.Errorf("with only %s: exit %d: %s", args[0], code, stderr)
		}
	}
	feedwire.Args = slices.Concat(withCertificate, withCreds)
	feedwire.Start()
	feedwire.Sync()
	blog.Publish("First")
	feedwire.Sync()
	expectEvents(t, "the webhook", rig.Events(receiver.Await(1)), "new First")
	rig.Eventually(t, "the event is in ITEMS", func() bool { return strings.Contains(feedwire.Stdout.String(), "First") })
}

// selfSigned makes one certificate that serves as the server's, the client's and their authority's.
func selfSigned(t *testing.T) (config *tls.Config, certificateFile, keyFile string) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	rig.Must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "feedwire test"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	rig.Must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	rig.Must(t, err)
	certificatePEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	config = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}, ClientCAs: x509.NewCertPool()}
	config.ClientCAs.AppendCertsFromPEM(certificatePEM)
	return config, secretFile(t, certificatePEM), secretFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
}

func secretFile(t *testing.T, text []byte) string {
	path := filepath.Join(t.TempDir(), "secret")
	rig.Must(t, os.WriteFile(path, text, 0o600))
	return path
}

// issuer is a NATS operator, which signs accounts.
type issuer struct {
	t        *testing.T
	key      nkeys.KeyPair
	public   string
	accounts server.MemAccResolver
}

func newIssuer(t *testing.T) *issuer {
	key, public := newKeyPair(t, nkeys.PrefixByteOperator)
	return &issuer{t: t, key: key, public: public}
}

func (i *issuer) account(withJetStream bool) (id, credentialsFile string) {
	accountKey, id := newKeyPair(i.t, nkeys.PrefixByteAccount)
	claims := jwt.NewAccountClaims(id)
	if withJetStream {
		claims.Limits.DiskStorage, claims.Limits.MemoryStorage = jwt.NoLimit, jwt.NoLimit
	}
	signed, err := claims.Encode(i.key)
	rig.Must(i.t, err)
	rig.Must(i.t, i.accounts.Store(id, signed))

	userKey, user := newKeyPair(i.t, nkeys.PrefixByteUser)
	signed, err = jwt.NewUserClaims(user).Encode(accountKey)
	rig.Must(i.t, err)
	seed, err := userKey.Seed()
	rig.Must(i.t, err)
	credentials, err := jwt.FormatUserConfig(signed, seed)
	rig.Must(i.t, err)
	return id, secretFile(i.t, credentials)
}

func newKeyPair(t *testing.T, kind nkeys.PrefixByte) (key nkeys.KeyPair, public string) {
	key, err := nkeys.CreatePair(kind)
	rig.Must(t, err)
	public, err = key.PublicKey()
	rig.Must(t, err)
	return key, public
}
