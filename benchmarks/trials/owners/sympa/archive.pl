# Makes the archive's pages from its messages, as Sympa's archiver does.
use strict;
use Conf;
use Sympa::Archive;
use Sympa::DatabaseManager;
use Sympa::List;

Conf::load() and Sympa::DatabaseManager->instance or die "Sympa is not set up\n";
my $archive = Sympa::Archive->new(context => Sympa::List->new('users', 'lists.example.org'));
$archive->html_rebuild($_) for $archive->get_archives;
