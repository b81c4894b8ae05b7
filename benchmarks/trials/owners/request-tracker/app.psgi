# Stands in for the web server of a public tracker, which signs every visitor in as a guest who may only read.
my $rt = do '/usr/share/request-tracker5/libexec/rt-server' or die $@;
sub {
    my $env = shift;
    $env->{REMOTE_USER} = 'guest';
    RT->Config->Set(WebPort => $env->{HTTP_HOST} =~ /:(\d+)$/);
    RT->Config->Set(WebBaseURL => "http://$env->{HTTP_HOST}");
    RT->Config->Set(WebURL => "http://$env->{HTTP_HOST}/");
    $rt->($env);
};
